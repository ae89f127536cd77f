package diff

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"render.gitops.dev/render/internal/meaning"
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/tree"
)

// isHidden reports whether an object's values must not be shown. Ciphertext is only noise.
func isHidden(o *object.Object) bool {
	return o.HoldsSecret() || o.GroupKind == object.SealedSecret || o.IsSOPS()
}

// isSecret is isHidden for one change.
// It lists what may be shown, so that a misspelt stringData stays hidden too.
func isSecret(p pair, c meaning.Change) bool {
	return p.hidden && !c.Under("type") && !c.Under("immutable") && !c.Under("metadata.labels") && !isMark(c)
}

func details(p pair, changes []meaning.Change) (all []Detail) {
	for _, c := range changes {
		switch {
		case isConfigHash(c):
		case isSecret(p, c):
			all = append(all, Detail{c.Path, []string{" (" + verb(c) + "; not shown)"}})
		default:
			all = append(all, Detail{c.Path, Lines(text(c.Old), text(c.New))})
		}
	}
	return all
}

// text gives multi-line text as it is, and anything else as YAML.
func text(n *tree.Node) string {
	switch {
	case n == nil:
		return ""
	case n.Kind == tree.String && strings.Contains(n.Text, "\n"):
		return n.Text
	case len(n.Kids) > 0:
		return string(n.AppendYAML(nil))
	}
	item := tree.Node{Kind: tree.List, Kids: []*tree.Node{n}}
	return strings.TrimPrefix(string(item.AppendYAML(nil)), "- ")
}

// Lines returns the hunks of a unified diff, with no heading where there can only be one.
func Lines(before, after string) []string {
	lines, headings := strings.Split(strings.TrimSuffix(udiff.Unified("a", "b", before, after), "\n"), "\n"), 2
	if strings.Count(before, "\n") <= 1 || after == "" {
		headings++
	}
	return lines[min(headings, len(lines)):]
}
