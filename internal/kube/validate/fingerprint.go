package validate

import (
	"hash/maphash"

	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/yamltree"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

var seed = maphash.MakeSeed()

// fingerprint changes with any edit to an object, but for the annotations that the pipeline adds to a valid one.
// An unchanged fingerprint skips the second validation, so later stages need not report their edits.
func fingerprint(o *kube.Object) uint64 {
	var h maphash.Hash
	h.SetSeed(seed)
	addToFingerprint(&h, o.Node, o.Node.Get("metadata", "annotations"))
	return h.Sum64()
}

func addToFingerprint(h *maphash.Hash, n, skipped *yamltree.Node) {
	onlyConfigHash := len(n.Kids) == 1 && n.Kids[0].Key == api.ConfigHash
	if n == skipped || n.Key == api.ConfigHash || onlyConfigHash {
		return
	}
	h.WriteString(n.Key)
	h.WriteByte(byte(n.Kind))
	h.WriteString(n.Text)
	for _, kid := range n.Kids {
		addToFingerprint(h, kid, skipped)
	}
	h.WriteByte(0xff)
}
