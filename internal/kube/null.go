package kube

import (
	"render.gitops.dev/render/internal/kube/kinds"
	"render.gitops.dev/render/internal/yamltree"
)

// BlankNullTexts writes a label, annotation or ConfigMap key that has no value as "", which is how the server reads it.
// Left as null, kustomize would turn it into the text "null".
func (o *Object) BlankNullTexts() {
	if o.IsSOPS() {
		return
	}
	holders := append([]*yamltree.Node{o.Node, o.PodTemplate()}, o.ClaimTemplates()...)
	for _, holder := range holders {
		blankNulls(holder.Items("metadata", "labels"))
		blankNulls(holder.Items("metadata", "annotations"))
	}
	if o.GroupKind == kinds.ConfigMap {
		blankNulls(o.Node.Items("data"))
	}
}

func blankNulls(values []*yamltree.Node) {
	for _, n := range values {
		if n.Kind == yamltree.Null {
			n.Kind = yamltree.String
			n.Text = ""
			n.RespeltByKustomize = false
		}
	}
}
