package order

import (
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/refs"
)

// link finds the users of every object.
func link(nodes []*node, graph *refs.Graph) {
	byObject := make(map[*object.Object]*node, len(nodes))
	definitions := map[object.GroupKind][]*object.Object{}
	for _, n := range nodes {
		byObject[n.Object] = n
		if n.GroupKind == object.CRD && !n.IsStub() {
			definitions[n.Defines()] = append(definitions[n.Defines()], n.Object)
		}
	}
	needs := func(user *node, needed []*object.Object) {
		for _, o := range needed {
			if o != user.Object {
				byObject[o].users = append(byObject[o].users, user)
			}
		}
	}
	needsID := func(user *node, id object.ID) {
		needs(user, graph.Find(id))
		needs(user, graph.Makers(id))
	}
	for _, n := range nodes {
		if n.IsStub() {
			continue
		}
		needsID(n, object.ID{GroupKind: object.Namespace, Name: n.Namespace})
		needs(n, definitions[n.GroupKind])
		for _, id := range refs.Prerequisites(n.Object) {
			needsID(n, id)
		}
		for _, ref := range n.refs {
			if ref.Use >= refs.Needs {
				needsID(n, ref.Target)
			} else if ref.Target.GroupKind == object.ServiceAccount {
				// A binding names its account, but it is the account that needs the binding.
				for _, account := range graph.Find(ref.Target) {
					needs(byObject[account], []*object.Object{n.Object})
				}
			}
		}
	}
}
