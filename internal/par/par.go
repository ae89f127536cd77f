// Package par spreads independent work over the machine's cores.
package par

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Map returns f of every item, in the items' order, so that output never depends on scheduling.
func Map[T, R any](items []T, f func(T) R) []R {
	results := make([]R, len(items))
	var next atomic.Int64
	work := func() {
		for i := next.Add(1) - 1; i < int64(len(items)); i = next.Add(1) - 1 {
			results[i] = f(items[i])
		}
	}
	var wg sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) - 1 {
		wg.Go(work)
	}
	work()
	wg.Wait()
	return results
}

// Concat is Map for an f that returns a slice, with the slices joined.
func Concat[T, E any, S ~[]E](items []T, f func(T) S) S {
	var all S
	for _, part := range Map(items, f) {
		all = append(all, part...)
	}
	return all
}
