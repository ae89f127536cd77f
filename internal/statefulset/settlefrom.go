package statefulset

import (
	"slices"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/kube/kinds"
	"render.gitops.dev/render/internal/statefulset/lock"
	"render.gitops.dev/render/internal/yamltree"
)

// cluster indexes the output of kubectl get.
type cluster struct {
	byID   kube.Index
	byName map[string][]*kube.Object
	// claims are keyed by their identity less the ordinal: data-db for data-db-0.
	claims map[kube.ID][]*kube.Object
}

func newCluster(objects []*kube.Object) cluster {
	sets := Tracked(objects)
	c := cluster{kube.NewIndex(sets), map[string][]*kube.Object{}, map[kube.ID][]*kube.Object{}}
	for _, o := range sets {
		c.byName[o.Name] = append(c.byName[o.Name], o)
	}
	for _, o := range objects {
		stem, _, numbered := kube.CutOrdinal(o.Name)
		if o.GroupKind == kinds.Claim && numbered {
			id := kube.ID{GroupKind: kinds.Claim, Namespace: o.Namespace, Name: stem}
			c.claims[id] = append(c.claims[id], o)
		}
	}
	return c
}

// matches finds a rendered StatefulSet, in any namespace if it leaves that to the applier.
func (c cluster) matches(rendered *kube.Object) []*kube.Object {
	if rendered.Namespace == "" || yamltree.HasVariable(rendered.Namespace) {
		return c.byName[rendered.Name]
	}
	return c.byID[rendered.ID]
}

// FromCluster records what the cluster has: live is the output of kubectl get, and name says where that was read.
func (s *Settler) FromCluster(live []*kube.Object, name string) (problems diag.List) {
	c := newCluster(live)
	if len(c.byID) == 0 {
		return diag.Errorf(name, "has no StatefulSet; did kubectl fail, or look in another namespace?")
	}
	for _, o := range s.chosen {
		matches := c.matches(o)
		switch len(matches) {
		case 0:
			problems = append(problems, o.Warnf("", "is not in %s, so its lock entry is left as it was", name)...)
		case 1:
			problems = append(problems, s.observe(c, o, matches[0])...)
		default:
			problems = append(problems, o.Errorf("", "matches both %s and %s in %s; list one namespace only",
				matches[0].Key(), matches[1].Key(), name)...)
		}
	}
	didNothing := len(s.chosen) > 0 && s.outcome.Observed == nil && s.outcome.Forgotten == nil
	if didNothing && !problems.Failed() {
		return append(problems, diag.Errorf(name, "has none of this render's StatefulSets; is it from another cluster?")...)
	}
	return append(problems, s.nextBuildWarnings()...)
}

// nextBuildWarnings says what a build will make of the lock. The truth is recorded whatever that is,
// so these are warnings.
func (s *Settler) nextBuildWarnings() diag.List {
	locked := slices.DeleteFunc(slices.Clone(s.sets), func(o *kube.Object) bool { return s.entry(o) == nil })
	_, problems := s.tracker.Compare(locked)
	RecordClaims(s.tracker.Lock, s.objects)
	return problems.AsWarnings()
}

func (s *Settler) observe(c cluster, rendered, live *kube.Object) diag.List {
	_, problems := live.Typed()
	if problems.Failed() || live.Node.Get("spec", "selector") == nil {
		return append(problems, live.Errorf("", "is not a StatefulSet as kubectl get prints it")...)
	}
	s.outcome.Observed = append(s.outcome.Observed, live.Key())
	seen := kube.New(live.Node.Clone())
	keepVariables(seen.Node.Get("spec"), lock.ImmutablePart(rendered.Node.Get("spec")))
	if old := s.entry(rendered); old != nil && len(old.Changes(seen)) > 0 {
		s.outcome.Disarmed = append(s.outcome.Disarmed, rendered.Key())
	}
	s.noteClaimsLeftBy(rendered, seen)
	e := s.tracker.Lock.Observe(rendered, seen)
	for _, template := range e.Templates() {
		stem := kube.ClaimName(template) + "-" + live.Name
		claims := c.claims[kube.ID{GroupKind: kinds.Claim, Namespace: live.Namespace, Name: stem}]
		e.ObserveClaims(template, claims, live.FirstOrdinal())
	}
	return nil
}

// keepVariables puts the rendered Flux variables in place of their values. Else the two would differ for ever.
func keepVariables(live, rendered *yamltree.Node) {
	if live == nil {
		return
	}
	if rendered.HasVariable() {
		live.Kind = yamltree.String
		live.Text = rendered.Text
	}
	for i, kid := range rendered.Items() {
		if rendered.Kind == yamltree.Map {
			keepVariables(live.Get(kid.Key), kid)
		} else if i < len(live.Kids) {
			keepVariables(live.Kids[i], kid)
		}
	}
}
