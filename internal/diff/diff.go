// Package diff says what going from one set of manifests to another will do to a cluster.
package diff

import (
	"cmp"
	"slices"
	"sync"

	"render.gitops.dev/render/internal/lock"
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/par"
	"render.gitops.dev/render/internal/refs"
	"render.gitops.dev/render/internal/tree"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// Side is the objects before or after a change. Compare does not alter them.
type Side struct {
	Objects []*object.Object
	// ByLevel says that Flux applies each Step with a Kustomization of its own.
	ByLevel bool
	// Lock is the lock as rendering left it, or nil for manifests that are compared as they are.
	Lock *lock.Lock
	// HasLockFile says that Lock did not start empty.
	HasLockFile bool
	// Unconfirmed holds the StatefulSets and claims whose data this side leaves behind, so that it does not build.
	Unconfirmed []object.ID
}

// side adds the indexes that only some changes need.
type side struct {
	Side
	index   object.Index
	graph   func() *refs.Graph
	pods    refs.Pods
	scalers func() refs.Autoscalers
}

func newSide(s Side) *side {
	// To the cluster, a deletion stub is an object that is gone.
	s.Objects = slices.DeleteFunc(slices.Clone(s.Objects), (*object.Object).IsStub)
	graph := sync.OnceValue(func() *refs.Graph { return refs.NewGraph(s.Objects) })
	return &side{s, object.NewIndex(s.Objects), graph, refs.NewPods(s.Objects), sync.OnceValue(func() refs.Autoscalers { return graph().Autoscalers(s.Objects) })}
}

// pair is one object before and after. One of the two may be nil.
type pair struct {
	before, after *object.Object
	hidden        bool
}

type comparison struct{ before, after *side }

// Compare returns a Change for each object that changes, gravest first.
func Compare(before, after Side) []Change {
	c := comparison{newSide(before), newSide(after)}
	changes := par.Concat(c.pairs(), func(p pair) []Change {
		if p.before != nil && p.after != nil && !c.movesLater(p) && tree.Equal(p.before.Node, p.after.Node) {
			return nil
		}
		return c.judge(p)
	})
	warnOfGrowthWhileArmed(changes)
	JudgeRenames(changes)
	Sort(changes)
	return changes
}

// NeedsContext reports whether the verdicts on some changed objects may depend on unchanged ones:
// they may where one comes or goes, reads something else, has a new selector, port or volume, is forced, or scales.
func NeedsContext(before, after []*object.Object) bool {
	old := object.NewIndex(before)
	return len(before) != len(after) || len(old) != len(before) || slices.ContainsFunc(after, func(o *object.Object) bool {
		if old[o.ID] == nil {
			return true
		}
		was := old[o.ID][0]
		hash := func(o *object.Object) string { return o.PodTemplate().Str("metadata", "annotations", api.ConfigHash) }
		return (hash(was) != hash(o) && !tree.Equal(was.PodTemplate().Get("spec"), o.PodTemplate().Get("spec"))) ||
			was.Annotation(api.Restart) != o.Annotation(api.Restart) ||
			!tree.Equal(was.Node.Get("spec", "selector"), o.Node.Get("spec", "selector")) ||
			!tree.Equal(was.Node.Get("spec", "ports"), o.Node.Get("spec", "ports")) || o.IsForced() ||
			!tree.Equal(was.PodTemplate().Get("spec", "volumes"), o.PodTemplate().Get("spec", "volumes")) ||
			dropsReplicas(was, o) || o.GroupKind == object.Autoscaler || o.DeletesClaims("whenScaled")
	})
}

// Sort orders changes, gravest first.
func Sort(changes []Change) {
	slices.SortStableFunc(changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(b.Verdict, a.Verdict), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name),
			cmp.Compare(a.Environment, b.Environment), cmp.Compare(a.Namespace, b.Namespace))
	})
}

// pairs matches objects by identity, never by file. Copies of one identity are matched by their clusters.
func (c comparison) pairs() []pair {
	pairs, matched := make([]pair, 0, len(c.after.Objects)), make(map[*object.Object]bool, len(c.before.Objects))
	for _, o := range c.after.Objects {
		p, copies := pair{after: o}, c.before.index[o.ID]
		sole := len(copies) == 1 && len(c.after.index[o.ID]) == 1
		if i := slices.IndexFunc(copies, func(old *object.Object) bool {
			return sole || (!matched[old] && old.Variant() == o.Variant() && !old.IsHookTwinOf(o))
		}); i >= 0 {
			p.before, matched[copies[i]] = copies[i], true
		}
		pairs = append(pairs, p)
	}
	for _, o := range c.before.Objects {
		if !matched[o] {
			pairs = append(pairs, pair{before: o})
		}
	}
	return pairs
}

func (c comparison) judge(p pair) []Change {
	o := cmp.Or(p.after, p.before)
	change := Change{Kind: o.Kind, Namespace: o.Namespace, Name: o.Name}
	switch {
	case p.before == nil:
		c.created(&change, o)
	case p.after == nil:
		c.deleted(&change, o)
	default:
		c.updated(&change, p)
	}
	c.judgeVolumes(&change, p)
	if change.Reasons == nil {
		return nil
	}
	return []Change{change}
}
