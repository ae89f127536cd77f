// Package order gives each object its run level, sync wave and file name.
package order

import (
	"cmp"
	"slices"
	"strconv"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/par"
	"render.gitops.dev/render/internal/refs"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// The range of run levels. Argo CD's wave 0 is the default level.
const (
	defaultLevel = 50
	lastLevel    = 99
)

// origin is where an object's level came from.
type origin uint8

const (
	unset origin = iota
	// fromOwner is a Workload's level, which an earlier user of the object may still lower.
	fromOwner
	fromFileName
	fromWave
	fromRunLevel
)

type node struct {
	*object.Object
	origin origin
	refs   []refs.Ref
	// below is how far a wave lies under that of level 0.
	below int
	// users are the objects that need this one.
	users []*node
	// earliest is the user with the lowest level.
	earliest *node
	visited  bool
}

// Assign sets Level and Component on every object, and writes the sync waves.
func Assign(objects []*object.Object, graph *refs.Graph) (problems diag.List) {
	block, nodes := make([]node, len(objects)), make([]*node, len(objects))
	for i, o := range objects {
		nodes[i] = &block[i]
		nodes[i].Object = o
	}
	problems = par.Concat(nodes, (*node).read)
	link(nodes, graph)
	for _, n := range nodes {
		n.settle()
	}
	return append(problems, par.Concat(nodes, (*node).record)...)
}

// read takes what the object says about itself.
func (n *node) read() (problems diag.List) {
	n.Component, n.refs = cmp.Or(n.Annotation(api.Component), componentOf(n.OrderedAs), n.Name), refs.Of(n.Object)
	if wave := n.Annotation(api.ArgoSyncWave); wave != "" {
		number, _ := strconv.Atoi(wave) // stated reports a bad one
		n.below = max(0, -defaultLevel-number)
	}
	if n.Level, n.origin, problems = stated(n.Object); n.Owner == nil {
		return problems
	}
	level, _, ownerProblems := stated(n.Owner)
	if n.origin == unset {
		n.Level, n.origin = level, fromOwner
	}
	return append(problems, ownerProblems...)
}

// link finds the users of every object.
func link(nodes []*node, graph *refs.Graph) {
	byObject, definitions := make(map[*object.Object]*node, len(nodes)), map[object.GroupKind][]*object.Object{}
	for _, n := range nodes {
		if byObject[n.Object] = n; n.GroupKind == object.CRD && !n.IsStub() {
			definitions[n.Defines()] = append(definitions[n.Defines()], n.Object)
		}
	}
	needs := func(user *node, needed []*object.Object) {
		for _, o := range needed {
			byObject[o].users = append(byObject[o].users, user)
		}
	}
	for _, n := range nodes {
		if n.IsStub() {
			continue
		}
		needs(n, graph.Find(object.ID{GroupKind: object.Namespace, Name: n.Namespace}))
		needs(n, definitions[n.GroupKind])
		for _, ref := range n.refs {
			if ref.Use >= refs.Needs {
				needs(n, graph.Find(ref.Target))
			} else if ref.Target.GroupKind == object.ServiceAccount {
				// A binding names its account, but it is the account that needs the binding.
				for _, account := range graph.Find(ref.Target) {
					needs(byObject[account], []*object.Object{n.Object})
				}
			}
		}
	}
}

// settle gives n the level of its earliest user, unless it has asked for one.
func (n *node) settle() {
	if n.visited {
		return
	}
	n.visited = true
	for _, user := range n.users {
		user.settle()
	}
	if len(n.users) == 0 {
		return
	}
	n.earliest = slices.MinFunc(n.users, func(a, b *node) int {
		if c := cmp.Or(a.Level-b.Level, b.below-a.below); c != 0 {
			return c
		}
		return a.Compare(b.ID)
	})
	switch {
	case n.origin == fromOwner, n.origin == unset && (n.IsSOPS() || n.IsHook()): // these two stay in wave 0
		n.Level = min(n.Level, n.earliest.Level)
	case n.origin == unset:
		n.Level = n.earliest.Level
	}
	if n.origin < fromWave && n.Level == 0 {
		n.below = n.earliest.below
	}
}

// record writes the level where a later pass, and Argo CD, will find it.
func (n *node) record() (problems diag.List) {
	late := n.earliest != nil && n.earliest.Level < n.Level
	if late {
		problems = n.Errorf("", "is at level %d, but %s needs it at level %d; lower its level, or remove it so that it follows", n.Level, n.earliest.ID, n.earliest.Level)
		problems[0].Warning = n.origin != fromRunLevel
	}
	switch {
	case n.Annotation(api.ArgoSyncWave) != "":
	case n.IsSOPS() && n.Level < defaultLevel:
		problems = append(problems, n.Warnf("", "is encrypted, so render cannot add its sync wave; under Argo CD, add %s: \"%d\" with sops",
			api.ArgoSyncWave, n.Level-defaultLevel)...)
	case n.IsHook() && n.Level != defaultLevel && !late:
		n.Annotate(api.RunLevel, strconv.Itoa(n.Level))
	case n.IsHook():
	// Wave 0 is written only where the object would otherwise follow its user on the next pass.
	case n.Level != defaultLevel || (n.earliest != nil && n.earliest.Level != n.Level && n.origin != fromRunLevel):
		n.Annotate(api.ArgoSyncWave, strconv.Itoa(n.Level-defaultLevel-n.below))
	}
	return problems
}

// Beside puts an object that was made after Assign with the one that it belongs to.
func Beside(o, owner *object.Object) {
	o.Level, o.Component = owner.Level, owner.Component
	o.Annotate(api.Component, owner.Component)
	if wave := owner.Annotation(api.ArgoSyncWave); wave != "" {
		o.Annotate(api.ArgoSyncWave, wave)
	}
}

// Compare is the order of a stream: what is needed comes before what needs it.
func Compare(a, b *object.Object) int {
	if a.Level != b.Level || a.Info.Rank != b.Info.Rank {
		return cmp.Or(a.Level-b.Level, a.Info.Rank-b.Info.Rank)
	}
	if c := a.Compare(b.ID); c != 0 {
		return c
	}
	return object.CompareCopies(a, b)
}
