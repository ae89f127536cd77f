package overlay

import (
	"slices"
	"strings"

	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/tree"
)

// markRespelt flags the values of a Workload that kustomize has spelt anew: True as true, or a date as a timestamp.
// Only the sources show that. The decoder then refuses them where the text as typed matters.
func (o *Overlay) markRespelt(w *object.Object) {
	if w.Node.Find(mayBeRespelt) == nil {
		return
	}
	written, layers := o.history(w)
	sources := []*tree.Node{written}
	for _, l := range layers {
		for _, patch := range l.patches() {
			if patch.Str("kind") == object.Workload.Kind && w.Answers(patch.Str("metadata", "name")) {
				sources = append(sources, patch)
			}
		}
	}
	compareSpelling(w.Node, sources)
}

func mayBeRespelt(n *tree.Node) bool {
	return n.Kind == tree.Bool || (n.Kind == tree.String && strings.HasSuffix(n.Text, "T00:00:00Z"))
}

// compareSpelling goes by the last of sources that has the value.
func compareSpelling(built *tree.Node, sources []*tree.Node) {
	sources = slices.DeleteFunc(sources, func(n *tree.Node) bool { return n == nil })
	if len(sources) == 0 {
		return
	}
	if typed := sources[len(sources)-1].Text; mayBeRespelt(built) && typed != built.Text {
		built.Rewritten = built.Rewritten || strings.EqualFold(typed, built.Text) || typed+"T00:00:00Z" == built.Text
	}
	for i, kid := range built.Kids {
		below := make([]*tree.Node, len(sources))
		for j, source := range sources {
			below[j] = source.Get(kid.Key)
			if source.Kind == tree.List && i < len(source.Kids) {
				below[j] = source.Kids[i]
			}
		}
		compareSpelling(kid, below)
	}
}
