package object

import "render.gitops.dev/render/internal/tree"

// BlankNullTexts writes a label, annotation or ConfigMap key that has no value as "", which is how the server reads it.
// Left as null, kustomize would turn it into the text "null".
func (o *Object) BlankNullTexts() {
	if o.IsSOPS() {
		return
	}
	holders := append([]*tree.Node{o.Node, o.PodTemplate()}, o.ClaimTemplates()...)
	for _, holder := range holders {
		blankNulls(holder.Items("metadata", "labels"))
		blankNulls(holder.Items("metadata", "annotations"))
	}
	if o.GroupKind == ConfigMap {
		blankNulls(o.Node.Items("data"))
	}
}

func blankNulls(values []*tree.Node) {
	for _, n := range values {
		if n.Kind == tree.Null {
			n.Kind = tree.String
			n.Text = ""
			n.Rewritten = false
		}
	}
}
