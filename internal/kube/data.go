package kube

import (
	"encoding/base64"

	"render.gitops.dev/render/internal/kube/kinds"
	"render.gitops.dev/render/internal/yamltree"
)

// Data returns the keys and values of a ConfigMap, a Secret or a SealedSecret, as a pod would see them.
// An encrypted value stands for the plain one.
func (o *Object) Data() map[string][]byte {
	data := map[string][]byte{}
	add := func(encoded bool, items []*yamltree.Node) {
		for _, item := range items {
			data[item.Key] = []byte(item.Str())
			if !encoded {
				continue
			}
			if decoded, err := base64.StdEncoding.DecodeString(item.Str()); err == nil {
				data[item.Key] = decoded
			}
		}
	}
	if o.GroupKind == kinds.SealedSecret {
		add(false, o.Node.Items("spec", "template", "data"))
		add(false, o.Node.Items("spec", "encryptedData"))
		return data
	}
	add(o.GroupKind == kinds.Secret, o.Node.Items("data"))
	add(true, o.Node.Items("binaryData"))
	add(false, o.Node.Items("stringData"))
	return data
}
