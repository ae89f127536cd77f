// Package fn is render as a Go API and as a KRM function.
//
// A render is a pure function of its input and its lock. It reads no cluster, clock, file or random source,
// and it does not run kustomizations.
//
// Make an [Input] with [Parse] or [FromObjects], and give it to [Render]. [Settle] records a sync in the lock,
// [Diff] says what a change will do, and [Processor] is the KRM function. Every error is a [Problems].
package fn
