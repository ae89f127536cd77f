package pipeline

import (
	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/kube/kinds"
	"render.gitops.dev/render/internal/statefulset"
	"render.gitops.dev/render/internal/yamltree"
)

// protectNamespaces keeps the appliers from deleting a Namespace with data in it.
// Its claims would go with it, whatever their own marks say.
func (p *pipeline) protectNamespaces() {
	hasData := map[string]bool{}
	if p.lock != nil {
		hasData = statefulset.NamespacesWithClaims(p.lock)
	}
	for _, o := range p.objects {
		if !keepsData(o) {
			continue
		}
		if yamltree.HasVariable(o.Namespace) {
			hasData[""] = true
		}
		hasData[o.Namespace] = true
	}
	for _, o := range p.objects {
		// An object with no namespace may be given any.
		if o.GroupKind == kinds.Namespace && !o.IsRemoval() && (hasData[o.Name] || hasData[""]) {
			o.Handling.Keep = true
		}
	}
}

// keepsData reports whether an object is a claim, mounts one, or has its controller make some.
func keepsData(o *kube.Object) bool {
	switch {
	case o.Facts.ClusterScoped:
		return false
	case o.GroupKind == kinds.Claim || o.MountedClaims() != nil:
		return true
	case o.Facts.Types != nil:
		return len(o.ClaimTemplates()) > 0
	}
	return o.Node.Get("spec").Find(asksForStorage) != nil
}

// asksForStorage knows the names under which operators, and the values of charts, describe their claims.
func asksForStorage(n *yamltree.Node) bool {
	switch n.Key {
	case "volumeClaimTemplate", "volumeClaimTemplates", "dataVolumeClaimSpec", "persistentVolumeClaim",
		"storage", "persistence", "volume":
		return len(n.Kids) > 0
	}
	return false
}
