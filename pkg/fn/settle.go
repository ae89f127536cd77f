package fn

import (
	"maps"
	"slices"
	"strings"

	"render.gitops.dev/render/internal/arm"
	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/imageset"
	"render.gitops.dev/render/internal/lock"
	"render.gitops.dev/render/internal/object"
)

// SettleOptions say what Settle takes for the truth. The zero value takes the render itself.
type SettleOptions struct {
	// Live, if set, holds the StatefulSets that the cluster has, and may hold their claims. Settle does not change it.
	Live *Input
	// Only limits Settle to the StatefulSets with these keys, NAMESPACE/NAME.
	Only []string
	// Forget lists entries to drop: NAMESPACE/NAME, or ImageSet/NAME. Without Live or Only, nothing is then disarmed.
	Forget []string
	// ForgetOnlyGone spares the entries of StatefulSets that are still rendered, for a caller that settles many locks at once.
	ForgetOnlyGone bool
}

// Settlement is the outcome of Settle.
type Settlement struct {
	// Lock is what the lock file should hold now, or nil where there is no need for one.
	Lock []byte
	// Disarmed, Recorded and Forgotten hold the keys of entries that changed, are new, and are gone.
	Disarmed, Recorded, Forgotten []string
	// Chosen holds the keys of the rendered StatefulSets that Only let through.
	Chosen []string
	// Awaited holds the keys of the StatefulSets that were waiting for a sync, and are now taken to have had it.
	Awaited []string
	// Observed holds the keys of the StatefulSets in Live that were recorded.
	Observed []string
	Warnings Problems
}

// Settle records in the lock that the cluster has applied this render. Its error is a Problems.
func Settle(in Input, opts Options, how SettleOptions) (*Settlement, error) {
	opts.Record = true
	opts.SharedImages = true // images have no bearing on the lock
	p := start(in, opts)
	if p.lock == nil || p.problems.Failed() {
		return nil, p.problems.Sorted()
	}
	s := new(Settlement)
	before := maps.Clone(p.lock.StatefulSets)
	s.forgetAsked(p, how)
	chosen := s.choose(p.statefulSets, how.Only)
	switch {
	case how.Live != nil:
		s.fromCluster(p, chosen, how)
	case how.Forget != nil && how.Only == nil:
		s.recordNew(p)
	default:
		s.fromRender(p, chosen, how.Only != nil)
	}
	r, err := p.result()
	if err != nil {
		return nil, err
	}
	for key := range p.lock.StatefulSets {
		if before[key] == nil {
			s.Recorded = append(s.Recorded, key)
		}
	}
	slices.Sort(s.Recorded)
	s.Lock = r.Lock()
	s.Warnings = r.Warnings
	return s, nil
}

func (s *Settlement) choose(sets []*object.Object, only []string) (chosen []*object.Object) {
	for _, o := range sets {
		if only == nil || slices.Contains(only, o.Key()) {
			chosen = append(chosen, o)
			s.Chosen = append(s.Chosen, o.Key())
		}
	}
	return chosen
}

// recordNew gives a renamed StatefulSet or claim its entry, and leaves the armed ones armed.
func (s *Settlement) recordNew(p *pipeline) {
	fresh := slices.DeleteFunc(slices.Clone(p.statefulSets), func(o *object.Object) bool {
		return p.lock.StatefulSets[o.Key()] != nil || slices.Contains(s.Forgotten, o.Key())
	})
	_, problems := p.lockRun().Compare(fresh)
	p.report(problems)
	arm.RecordClaims(p.lock, p.objects)
}

// fromRender takes the user's word for the chosen StatefulSets. named says that the user has named them.
func (s *Settlement) fromRender(p *pipeline, chosen []*object.Object, named bool) {
	wasLocked := maps.Clone(p.lock.StatefulSets)
	p.finish()
	if p.problems.Failed() {
		return // the cluster cannot have applied a render that fails
	}
	p.problems = nil // the warnings are about the state that ends here

	var awaited []*object.Object
	for _, o := range chosen {
		if awaitsSync(p.lock.StatefulSets[o.Key()], o) {
			awaited = append(awaited, o)
			s.Awaited = append(s.Awaited, o.Key())
		}
	}
	if !named && len(awaited) > 1 {
		p.report(SeveralAwaited(s.Awaited).In(p.opts.LockName))
		return
	}
	for _, o := range chosen {
		// The user's word is about the one that was waiting. Another team's StatefulSet may not have synced.
		isBystander := !named && len(awaited) == 1 && o != awaited[0]
		if isBystander && wasLocked[o.Key()] != nil {
			continue
		}
		if len(p.lock.StatefulSets[o.Key()].Changes(o)) > 0 {
			s.Disarmed = append(s.Disarmed, o.Key())
		}
		p.lock.Settle(o)
	}
	if !named {
		s.forgetGone(p)
	}
}

// awaitsSync reports whether settling would take away a safeguard: the force marks, or the record of a Delete policy.
func awaitsSync(e *lock.Entry, o *object.Object) bool {
	dropsDelete := e.DeletesClaims && e.PolicyFrom != lock.Foreign && !o.DeletesClaims("whenDeleted")
	return dropsDelete || len(e.Changes(o)) > 0
}

// SeveralAwaited returns the refusal to take one word for several StatefulSets, which may sync at different times.
func SeveralAwaited(keys []string) Problems {
	return diag.Errorf("", "several StatefulSets are waiting for a sync: %s. Name each that has had it with "+
		"--only NAMESPACE/NAME, or ask the cluster with --from", strings.Join(keys, ", "))
}

func (s *Settlement) forgetGone(p *pipeline) {
	for _, key := range arm.Gone(p.lock, p.statefulSets) {
		delete(p.lock.StatefulSets, key)
		s.Forgotten = append(s.Forgotten, key)
	}
	maps.DeleteFunc(p.lock.ImageSets, func(key, _ string) bool {
		return !slices.ContainsFunc(p.catalog.Sets, func(set imageset.Set) bool { return set.Source.Key() == key })
	})
}
