package stamp

import (
	"k8s.io/apimachinery/pkg/api/validation"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/tree"
)

// largestClientSide leaves room for the annotations that render and Argo CD add.
const largestClientSide = validation.TotalAnnotationSizeLimitB - 8<<10

// isTooLargeForClientSideApply reports whether the object fits the annotation in which kubectl keeps a copy of it.
func isTooLargeForClientSideApply(o *object.Object) bool {
	// JSON needs at most six bytes for one of text. Most objects are far below the limit even so.
	if 6*textSize(o.Node) < largestClientSide {
		return false
	}
	copied, _ := o.Node.MarshalJSON() // a Node holds only what JSON can
	return len(copied)+textSize(o.Node.Get("metadata", "annotations")) > largestClientSide
}

func textSize(n *tree.Node) int {
	if n == nil {
		return 0
	}
	size := len(n.Key) + len(n.Text) + 1
	for _, kid := range n.Kids {
		size += textSize(kid)
	}
	return size
}

func applyOnServer(o *object.Object) diag.List {
	const why = "is too large for client-side apply"
	switch {
	case o.HasSyncOption("Replace=true"):
		return nil // that keeps no copy either
	case o.HasSyncOption("Force=true"):
		return o.Errorf("", "%s, which Argo CD needs in order to force it; move its text to a ConfigMap", why)
	case o.IsHook() || o.IsSOPS():
		return o.Warnf("", "%s; under Argo CD, give it the sync option ServerSideApply=true", why)
	}
	o.AddSyncOptions("ServerSideApply=true")
	return nil
}
