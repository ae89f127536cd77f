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
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// SettleOptions say what Settle takes for the truth. The zero value takes the render itself.
type SettleOptions struct {
	// Live, if set, holds the StatefulSets that the cluster has. Settle does not change it.
	Live *Input
	// Forget lists entries to drop: NAMESPACE/NAME, or ImageSet/NAME. Without Live, nothing is then disarmed.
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
	Warnings                      Problems
}

// Settle records in the lock that the cluster has applied this render. Its error is a Problems.
func Settle(in Input, opts Options, how SettleOptions) (*Settlement, error) {
	opts.Record = true
	p := start(in, opts)
	if p.lock == nil || p.problems.Failed() {
		return nil, p.problems.Sorted()
	}
	s := new(Settlement)
	before := maps.Clone(p.lock.StatefulSets)
	s.forget(p.lock, forgettable(p, how))
	switch {
	case how.Live != nil:
		s.fromCluster(p, how.Live)
	case how.Forget != nil:
		s.recordNew(p)
	default:
		s.fromRender(p)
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
	s.Lock, s.Warnings = r.Lock(), r.Warnings
	return s, nil
}

// forgettable leaves out an entry whose loss would disarm a rendered StatefulSet, or hide its Delete policy.
func forgettable(p *pipeline, how SettleOptions) []string {
	return slices.DeleteFunc(slices.Clone(how.Forget), func(key string) bool {
		return slices.ContainsFunc(p.statefulSets, func(o *object.Object) bool {
			e := p.lock.StatefulSets[o.Key()]
			return o.Key() == strings.TrimPrefix(key, "/") && e != nil && (how.ForgetOnlyGone || e.DeletesClaims || len(e.Changes(o)) > 0)
		})
	})
}

func (s *Settlement) forget(l *lock.Lock, keys []string) {
	for _, given := range keys {
		key := strings.TrimPrefix(given, "/")
		switch set, isSet := strings.CutPrefix(key, api.KindImageSet+"/"); {
		case isSet && l.ImageSets[set] != "":
			delete(l.ImageSets, set)
		case l.StatefulSets[key] != nil:
			delete(l.StatefulSets, key)
		default:
			continue
		}
		s.Forgotten = append(s.Forgotten, given)
	}
}

// recordNew gives a renamed StatefulSet its entry, and leaves the armed ones armed.
func (s *Settlement) recordNew(p *pipeline) {
	fresh := slices.DeleteFunc(slices.Clone(p.statefulSets), func(o *object.Object) bool {
		return p.lock.StatefulSets[o.Key()] != nil || slices.Contains(s.Forgotten, o.Key())
	})
	_, problems := arm.Run{Lock: p.lock, Record: true}.Compare(fresh)
	p.report(problems)
}

func (s *Settlement) fromRender(p *pipeline) {
	if p.finish(); p.problems.Failed() {
		return // the cluster cannot have applied a render that fails
	}
	p.problems = nil // the warnings are about the state that ends here
	for _, o := range p.statefulSets {
		if len(p.lock.StatefulSets[o.Key()].Changes(o)) > 0 {
			s.Disarmed = append(s.Disarmed, o.Key())
		}
		p.lock.Settle(o.Key(), o)
	}
	s.forget(p.lock, arm.Gone(p.lock, p.statefulSets))
	maps.DeleteFunc(p.lock.ImageSets, func(key, _ string) bool {
		return !slices.ContainsFunc(p.catalog.Sets, func(set imageset.Set) bool { return set.Source.Key() == key })
	})
}

func (s *Settlement) fromCluster(p *pipeline, live *Input) {
	p.report(live.Problems)
	byName := map[string][]*object.Object{}
	for _, o := range arm.Tracked(live.Objects) {
		byName[o.Name] = append(byName[o.Name], o)
	}
	for _, o := range p.statefulSets {
		matches := slices.DeleteFunc(slices.Clone(byName[o.Name]), func(l *object.Object) bool { return o.Namespace != "" && l.Namespace != o.Namespace })
		switch {
		case len(matches) == 0:
			p.report(o.Warnf("", "is not in %s, so its lock entry is left as it was", live.Name))
		case len(matches) > 1:
			p.report(o.Errorf("", "matches both %s and %s in %s; list one namespace only", matches[0].Key(), matches[1].Key(), live.Name))
		default:
			s.takeLive(p, o, matches[0])
		}
	}
	// The truth is recorded whatever it makes of the render, so these are only news.
	_, news := arm.Run{Lock: p.lock, Record: true}.Compare(slices.DeleteFunc(p.statefulSets, func(o *object.Object) bool { return p.lock.StatefulSets[o.Key()] == nil }))
	for _, problem := range news {
		problem.Warning = true
		p.report(diag.List{problem})
	}
}

func (s *Settlement) takeLive(p *pipeline, rendered, live *object.Object) {
	if _, problems := live.Typed(); problems.Failed() || live.Node.Get("spec", "selector") == nil {
		p.report(append(problems, live.Errorf("", "is not a StatefulSet as kubectl get prints it")...))
		return
	}
	old := p.lock.StatefulSets[rendered.Key()]
	if old != nil && len(old.Changes(live)) > 0 {
		s.Disarmed = append(s.Disarmed, rendered.Key())
	}
	e := p.lock.Settle(rendered.Key(), live)
	e.DeletesClaims = e.DeletesClaims || rendered.DeletesClaims("whenDeleted")
}
