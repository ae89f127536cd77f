package runlevel

import (
	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/kube/kinds"
	"render.gitops.dev/render/internal/kube/refs"
	"render.gitops.dev/render/internal/yamltree"
)

// link finds the users of every object.
func link(nodes []*node, graph *refs.Graph) {
	byObject := make(map[*kube.Object]*node, len(nodes))
	claims := map[string][]*kube.Object{}
	definitions := map[kinds.GroupKind][]*kube.Object{}
	for _, n := range nodes {
		byObject[n.Object] = n
		if n.GroupKind == kinds.Claim {
			claims[n.Name] = append(claims[n.Name], n.Object)
		}
		if n.GroupKind == kinds.CRD && !n.IsRemoval() {
			definitions[n.Defines()] = append(definitions[n.Defines()], n.Object)
		}
	}
	needs := func(user *node, needed []*kube.Object) {
		for _, o := range needed {
			if o != user.Object {
				byObject[o].users = append(byObject[o].users, user)
			}
		}
	}
	needsID := func(user *node, id kube.ID) {
		needs(user, graph.Find(id))
		needs(user, graph.Makers(id))
	}
	for _, n := range nodes {
		if n.IsRemoval() {
			continue
		}
		needsID(n, kube.ID{GroupKind: kinds.Namespace, Name: n.Namespace})
		needs(n, definitions[n.GroupKind])
		for _, id := range refs.Credentials(n.Object) {
			needsID(n, id)
		}
		needs(n, claimsNamedBy(n.Object, claims))
		for _, ref := range n.refs {
			if ref.Use >= kinds.Needs {
				needsID(n, ref.Target)
			} else if ref.Target.GroupKind == kinds.ServiceAccount {
				// A binding names its account, but it is the account that needs the binding.
				for _, account := range graph.Find(ref.Target) {
					needs(byObject[account], []*kube.Object{n.Object})
				}
			}
		}
	}
}

// claimsNamedBy treats a claim's name anywhere in a custom resource as a reference,
// as in a HelmRelease's existingClaim.
// Else the claim could move past that resource, which would then wait for it for ever.
func claimsNamedBy(o *kube.Object, claims map[string][]*kube.Object) (named []*kube.Object) {
	if len(claims) == 0 || o.Facts.Types != nil || o.Facts.PodPath != nil || o.Facts.ClusterScoped {
		return nil
	}
	o.Node.Get("spec").Walk(func(n *yamltree.Node) { named = append(named, claims[n.Text]...) })
	return named
}
