package argocd

import (
	"k8s.io/apimachinery/pkg/api/validation"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/yamltree"
)

// largestClientSide leaves room for the annotations that render and Argo CD add.
const largestClientSide = validation.TotalAnnotationSizeLimitB - 8<<10

// isTooLargeForClientSideApply reports whether the object overflows the annotation in which kubectl keeps a copy of it.
func isTooLargeForClientSideApply(o *kube.Object) bool {
	// JSON needs at most six bytes for one of text. Most objects are far below the limit even so.
	if 6*textSize(o.Node) < largestClientSide {
		return false
	}
	copied, _ := o.Node.MarshalJSON() // a Node holds only what JSON can
	return len(copied)+textSize(o.Node.Get("metadata", "annotations")) > largestClientSide
}

func textSize(n *yamltree.Node) int {
	if n == nil {
		return 0
	}
	size := len(n.Key) + len(n.Text) + 1
	for _, kid := range n.Kids {
		size += textSize(kid)
	}
	return size
}

func applyOnServer(o *kube.Object) diag.List {
	const why = "is too large for client-side apply"
	switch {
	case hasOption(o, replace):
		return nil // that keeps no copy either
	case hasOption(o, force):
		return o.Errorf("", "%s, which Argo CD needs in order to force it; move its text to a ConfigMap", why)
	case o.IsHook() || o.IsSOPS():
		return o.Warnf("", "%s; under Argo CD, give it the sync option ServerSideApply=true", why)
	}
	addOptions(o, serverSide)
	return nil
}
