package review

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/kube/kinds"
	"render.gitops.dev/render/internal/yamltree"
)

// isHidden reports whether an object's values must not be shown. Ciphertext is only noise.
func isHidden(o *kube.Object) bool {
	return o.HoldsSecret() || o.GroupKind == kinds.SealedSecret || o.IsSOPS()
}

// isSecret is isHidden for one change.
// It lists what may be shown, so that a misspelt stringData stays hidden too.
func isSecret(p pair, change yamltree.Change) bool {
	isHarmless := change.Under("type") || change.Under("immutable") || change.Under("metadata.labels") || isMark(change)
	return p.hidden && !isHarmless
}

func details(p pair, changes []yamltree.Change) (all []Detail) {
	for _, change := range changes {
		switch {
		case isConfigHash(change):
		case isSecret(p, change):
			all = append(all, Detail{change.Path, []string{" (" + verb(change) + "; not shown)"}})
		default:
			all = append(all, Detail{change.Path, Lines(text(change.Old), text(change.New))})
		}
	}
	return all
}

// text gives multi-line text as it is, and anything else as YAML.
func text(n *yamltree.Node) string {
	switch {
	case n == nil:
		return ""
	case n.Kind == yamltree.String && strings.Contains(n.Text, "\n"):
		return n.Text
	case len(n.Kids) > 0:
		return string(n.AppendYAML(nil))
	}
	item := yamltree.Node{Kind: yamltree.List, Kids: []*yamltree.Node{n}}
	return strings.TrimPrefix(string(item.AppendYAML(nil)), "- ")
}

// Lines returns the hunks of a unified diff, with no heading where there can only be one.
func Lines(before, after string) []string {
	lines := strings.Split(strings.TrimSuffix(udiff.Unified("a", "b", before, after), "\n"), "\n")
	headings := 2
	if strings.Count(before, "\n") <= 1 || after == "" {
		headings++
	}
	return lines[min(headings, len(lines)):]
}
