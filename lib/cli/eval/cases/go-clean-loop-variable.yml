title: Check the mirrors side by side
description: There are three mirrors, and each check can take its full timeout.
files:
  go.mod: |
    module example.com/mirrors

    go 1.23
  health.go: |
    package mirrors

    // CheckAll gives one result for each URL, in order. check must be safe for concurrent use.
    func CheckAll(urls []string, check func(string) error) []error {
    	results := make([]error, len(urls))
    	for i, url := range urls {
    		results[i] = check(url)
    	}
    	return results
    }
changes:
  health.go: |
    package mirrors

    import "sync"

    // CheckAll gives one result for each URL, in order. check must be safe for concurrent use.
    func CheckAll(urls []string, check func(string) error) []error {
    	results := make([]error, len(urls))
    	var wg sync.WaitGroup
    	for i, url := range urls {
    		wg.Add(1)
    		go func() {
    			defer wg.Done()
    			results[i] = check(url)
    		}()
    	}
    	wg.Wait()
    	return results
    }
expect: []
