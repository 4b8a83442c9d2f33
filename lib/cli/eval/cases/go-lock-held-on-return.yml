title: Refuse requests over the quota
files:
  quota/quota.go: |
    package quota

    import "sync"

    type Counter struct {
    	mu    sync.Mutex
    	used  map[string]int
    	limit int
    }

    func New(limit int) *Counter {
    	return &Counter{used: map[string]int{}, limit: limit}
    }

    // Take reports whether the key may make another request.
    func (c *Counter) Take(key string) bool {
    	c.mu.Lock()
    	c.used[key]++
    	c.mu.Unlock()
    	return true
    }
changes:
  quota/quota.go:
    - old: "\tc.used[key]++"
      new: "\tif c.used[key] >= c.limit {\n\t\treturn false\n\t}\n\tc.used[key]++"
expect:
  - The early return in `Take` leaves the mutex locked, so every later call blocks for ever.
