package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// smallestHeap is the size below which collecting only costs a short run time.
	smallestHeap = 24 << 20
	// runtimeSmallestHeap is the runtime's own floor, which it scales by the collector's percentage.
	runtimeSmallestHeap = 4 << 20
	largestHeap         = 768 << 20
)

// tuneCollector lets the heap reach smallestHeap before each collection. A larger run keeps most of what it
// allocates, so there it collects seldom, up to largestHeap.
func tuneCollector() {
	debug.SetMemoryLimit(largestHeap)
	var retune func(struct{})
	retune = func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		if size := live[0].Value.Uint64(); size < smallestHeap {
			debug.SetGCPercent(max(100, int(100*smallestHeap/max(size, runtimeSmallestHeap))-100))
		} else {
			debug.SetGCPercent(300)
		}
		runtime.AddCleanup(new(*int), retune, struct{}{}) // runs after the next collection
	}
	retune(struct{}{})
}
