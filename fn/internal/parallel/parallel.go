// Package parallel spreads independent work over the processors.
package parallel

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls work once for each index below count, and returns when all calls have.
func For(count int, work func(index int)) { ForWith(runtime.GOMAXPROCS(0), count, work) }

// ForWith is For with a given number of goroutines.
func ForWith(goroutines, count int, work func(index int)) {
	var next atomic.Int64
	drain := func() {
		for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
			work(i)
		}
	}
	var workers sync.WaitGroup
	for range min(count, goroutines) - 1 {
		workers.Go(drain)
	}
	drain()
	workers.Wait()
}

// Map returns what work makes of each item, in the order of the items.
func Map[Item, Result any](items []Item, work func(Item) Result) []Result {
	results := make([]Result, len(items))
	For(len(items), func(i int) { results[i] = work(items[i]) })
	return results
}

// TryMap is Map for work that may fail. The error is that of the first item that does.
func TryMap[Item, Result any](items []Item, work func(Item) (Result, error)) ([]Result, error) {
	results := make([]Result, len(items))
	errs := make([]error, len(items))
	For(len(items), func(i int) { results[i], errs[i] = work(items[i]) })
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	return results, nil
}

// Progress counts the work that several goroutines have done.
type Progress struct {
	// Tell may be nil. It is called by one goroutine at a time.
	Tell  func(done, total int)
	Total int

	lock sync.Mutex
	done int
}

// Step counts one more piece of work as done.
func (p *Progress) Step() {
	if p.Tell != nil {
		p.lock.Lock()
		defer p.lock.Unlock()
		p.done++
		p.Tell(p.done, p.Total)
	}
}
