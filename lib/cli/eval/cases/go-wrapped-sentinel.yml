title: Say which key a failed lookup was for
files:
  go.mod: |
    module example.com/notes

    go 1.22
  store/store.go: |
    package store

    import (
    	"errors"
    )

    var ErrNotFound = errors.New("not found")

    type Store struct{ Notes map[string]string }

    func (s *Store) Get(key string) (string, error) {
    	note, ok := s.Notes[key]
    	if !ok {
    		return "", ErrNotFound
    	}
    	return note, nil
    }
  web/notes.go: |
    package web

    import (
    	"io"
    	"net/http"

    	"example.com/notes/store"
    )

    func ShowNote(s *store.Store) http.HandlerFunc {
    	return func(w http.ResponseWriter, r *http.Request) {
    		note, err := s.Get(r.PathValue("key"))
    		switch {
    		case err == store.ErrNotFound:
    			http.NotFound(w, r)
    		case err != nil:
    			http.Error(w, "internal error", http.StatusInternalServerError)
    		default:
    			w.Header().Set("Content-Type", "text/plain")
    			io.WriteString(w, note)
    		}
    	}
    }
changes:
  store/store.go:
    - { old: '"errors"', new: "\"errors\"\n\t\"fmt\"" }
    - { old: 'return "", ErrNotFound', new: 'return "", fmt.Errorf("note %q: %w", key, ErrNotFound)' }
expect:
  - "`ShowNote` in web/notes.go compares the error with `==`, so a missing note now gives 500 and not 404."
