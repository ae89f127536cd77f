package pipeline

import (
	"maps"
	"slices"

	"render.gitops.dev/render/internal/applier/appliers"
	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/images"
	"render.gitops.dev/render/internal/source"
	"render.gitops.dev/render/internal/statefulset"
)

// SettleOptions say what Settle takes for the truth. The zero value takes the render itself.
type SettleOptions struct {
	// Live, if set, holds the StatefulSets that the cluster has, and may hold their claims. Settle only reads it.
	Live *source.Input
	// Only limits Settle to the StatefulSets with these keys.
	Only []string
	// Forget lists entries to drop. Without Live or Only, nothing is then disarmed.
	Forget []string
	// ForgetOnlyGone spares the entries of StatefulSets that are still rendered, for a caller that settles many locks.
	ForgetOnlyGone bool
}

// ReadLive prepares what kubectl get has printed for SettleOptions.Live. Many settles may then share it.
func ReadLive(live source.Input) *source.Input {
	appliers.ReadAsIs("", live.Objects)
	return &live
}

// Settlement is the outcome of Settle.
type Settlement struct {
	statefulset.Outcome
	// LockFile is what the lock file should hold now, or nil where there is no need for one.
	LockFile []byte
}

// Settle records in the lock that the cluster has applied the render of in, and leaves in empty.
// The Settlement is nil if any problem is an error.
func Settle(in *source.Input, opts Options, how SettleOptions) (*Settlement, diag.List) {
	opts.Record = true
	opts.SharedImages = true // they have no bearing on the lock
	p := newPipeline(in, opts)
	p.prepare()
	if how.Live != nil {
		p.report(diag.Unreadable, slices.Clone(how.Live.Problems))
	}
	if p.problems.Failed() {
		return nil, p.problems.Sorted()
	}
	settler := statefulset.NewSettler(p.tracker(), p.objects, p.index, how.Only)
	settler.Forget(how.Forget, how.ForgetOnlyGone)
	switch {
	case how.Live != nil:
		p.report(diag.CannotSettle, settler.FromCluster(how.Live.Objects, how.Live.Name))
	case how.Forget != nil && how.Only == nil:
		p.report(diag.CannotSettle, settler.RecordNew())
	default:
		p.settleFromRender(settler)
	}
	result, problems := p.result()
	if result == nil {
		return nil, problems
	}
	return &Settlement{settler.Outcome(), result.LockFile()}, problems
}

func (p *pipeline) settleFromRender(settler *statefulset.Settler) {
	p.finish()
	if p.problems.Failed() {
		return // the cluster cannot have applied a render that fails
	}
	p.problems = nil // the warnings are about the state that ends here
	p.report(diag.CannotSettle, settler.FromRender())
	maps.DeleteFunc(p.lock.ImageSets, func(key, _ string) bool {
		return !slices.ContainsFunc(p.catalog.Sets, func(set images.Set) bool { return set.Source.Key() == key })
	})
}
