package fn

import (
	"slices"

	"render.gitops.dev/render/internal/arm"
	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/lock"
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/tree"
)

// cluster indexes the output of kubectl get.
type cluster struct {
	byID   object.Index
	byName map[string][]*object.Object
	// claims are keyed by their identity less the ordinal: data-db for data-db-0.
	claims map[object.ID][]*object.Object
}

func newCluster(objects []*object.Object) cluster {
	sets := arm.Tracked(objects)
	c := cluster{object.NewIndex(sets), map[string][]*object.Object{}, map[object.ID][]*object.Object{}}
	for _, o := range sets {
		c.byName[o.Name] = append(c.byName[o.Name], o)
	}
	for _, o := range objects {
		stem, _, numbered := object.CutOrdinal(o.Name)
		if o.GroupKind == object.Claim && numbered {
			id := object.ID{GroupKind: object.Claim, Namespace: o.Namespace, Name: stem}
			c.claims[id] = append(c.claims[id], o)
		}
	}
	return c
}

// matches finds a rendered StatefulSet, in any namespace if it leaves that to the applier.
func (c cluster) matches(rendered *object.Object) []*object.Object {
	if rendered.Namespace == "" || tree.HasVariable(rendered.Namespace) {
		return c.byName[rendered.Name]
	}
	return c.byID[rendered.ID]
}

func (s *Settlement) fromCluster(p *pipeline, chosen []*object.Object, how SettleOptions) {
	live := how.Live
	p.report(live.Problems)
	c := newCluster(live.Objects)
	if len(c.byID) == 0 && !live.Problems.Failed() {
		p.report(diag.Errorf(live.Name, "has no StatefulSet; did kubectl fail, or look in another namespace?"))
		return
	}
	for _, o := range chosen {
		matches := c.matches(o)
		switch len(matches) {
		case 0:
			p.report(o.Warnf("", "is not in %s, so its lock entry is left as it was", live.Name))
		case 1:
			s.observe(p, c, o, matches[0])
		default:
			p.report(o.Errorf("", "matches both %s and %s in %s; list one namespace only",
				matches[0].Key(), matches[1].Key(), live.Name))
		}
	}
	if len(chosen) > 0 && s.Observed == nil && how.Forget == nil && !p.problems.Failed() {
		p.report(diag.Errorf(live.Name, "has none of this render's StatefulSets; is it from another cluster?"))
	}
	p.reportNews()
}

// reportNews says what the next build will make of the lock. The truth is recorded whatever that is, so these are warnings.
func (p *pipeline) reportNews() {
	locked := slices.DeleteFunc(slices.Clone(p.statefulSets), func(o *object.Object) bool {
		return p.lock.StatefulSets[o.Key()] == nil
	})
	_, news := p.lockRun().Compare(locked)
	for i := range news {
		news[i].Warning = true
	}
	p.report(news)
	arm.RecordClaims(p.lock, p.objects)
}

func (s *Settlement) observe(p *pipeline, c cluster, rendered, live *object.Object) {
	_, problems := live.Typed()
	if problems.Failed() || live.Node.Get("spec", "selector") == nil {
		p.report(append(problems, live.Errorf("", "is not a StatefulSet as kubectl get prints it")...))
		return
	}
	s.Observed = append(s.Observed, live.Key())
	seen := object.New(live.Node.Clone())
	keepVariables(seen.Node.Get("spec"), lock.Frozen(rendered.Node.Get("spec")))
	old := p.lock.StatefulSets[rendered.Key()]
	if old != nil && len(old.Changes(seen)) > 0 {
		s.Disarmed = append(s.Disarmed, rendered.Key())
	}
	e := p.lock.Observe(rendered, seen)
	for _, template := range e.Templates() {
		stem := object.ClaimName(template) + "-" + live.Name
		claims := c.claims[object.ID{GroupKind: object.Claim, Namespace: live.Namespace, Name: stem}]
		e.ObserveClaims(template, claims, live.FirstOrdinal())
	}
}

// keepVariables puts the rendered Flux variables in place of their values. Else the two would differ for ever.
func keepVariables(live, rendered *tree.Node) {
	if live == nil {
		return
	}
	if rendered.HasVariable() {
		live.Kind = tree.String
		live.Text = rendered.Text
	}
	for i, kid := range rendered.Items() {
		if rendered.Kind == tree.Map {
			keepVariables(live.Get(kid.Key), kid)
		} else if i < len(live.Kids) {
			keepVariables(live.Kids[i], kid)
		}
	}
}
