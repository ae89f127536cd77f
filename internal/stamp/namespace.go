package stamp

import (
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/tree"
)

// protectNamespaces keeps the appliers from deleting a Namespace with data in it.
// Its claims would go with it, whatever their own marks say.
func protectNamespaces(objects []*object.Object) {
	hasData := map[string]bool{}
	for _, o := range objects {
		if !keepsData(o) {
			continue
		}
		if tree.HasVariable(o.Namespace) {
			hasData[""] = true
		}
		hasData[o.Namespace] = true
	}
	for _, o := range objects {
		// An object with no namespace may be given any.
		if o.GroupKind == object.Namespace && !o.IsStub() && (hasData[o.Name] || hasData[""]) {
			o.Protect()
		}
	}
}

// keepsData reports whether an object is a claim, mounts one, or has its controller make some.
func keepsData(o *object.Object) bool {
	switch {
	case o.Info.ClusterScoped:
		return false
	case o.GroupKind == object.Claim || o.MountedClaims() != nil:
		return true
	case o.Info.Types != nil:
		return len(o.ClaimTemplates()) > 0
	}
	return o.Node.Get("spec").Find(asksForStorage) != nil
}

// asksForStorage knows the names under which operators, and the values of charts, describe their claims.
func asksForStorage(n *tree.Node) bool {
	switch n.Key {
	case "volumeClaimTemplate", "volumeClaimTemplates", "dataVolumeClaimSpec", "persistentVolumeClaim",
		"storage", "persistence", "volume":
		return len(n.Kids) > 0
	}
	return false
}
