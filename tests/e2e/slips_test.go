package e2e

import (
	"math/rand/v2"
	"slices"
	"strings"

	"render.gitops.dev/render/internal/yamltree"
)

// spot is a value and the collection that holds it.
type spot struct{ node, parent, grandparent *yamltree.Node }

func spots(n, parent *yamltree.Node) (all []spot) {
	for _, kid := range n.Kids {
		// Which namespaces exist is the cluster's business.
		if kid.Key != "namespace" && kid.Key != "status" {
			all = append(append(all, spot{kid, n, parent}), spots(kid, n)...)
		}
	}
	return all
}

func number(text string) yamltree.Node { return yamltree.Node{Kind: yamltree.Number, Text: text} }

// slip changes doc in one of the ways that people do.
func slip(r *rand.Rand, doc *yamltree.Node) {
	all := spots(doc, nil)
	at := pick(r, all...)
	n := at.node
	remove := func() {
		at.parent.Kids = slices.DeleteFunc(at.parent.Kids, func(kid *yamltree.Node) bool { return kid == n })
	}
	become := func(value yamltree.Node) {
		n.Kind = value.Kind
		n.Text = value.Text
		n.Kids = value.Kids
	}
	switch kind := r.IntN(12); {
	case kind == 0:
		remove()
	case kind == 1 && at.parent.Kind == yamltree.List: // pasted twice
		at.parent.Kids = append(at.parent.Kids, n.Clone())
	case kind == 1: // a misspelt key
		remove()
		at.parent.Set(misspelt(r, n.Key), n)
	case kind == 2 && at.parent.Kind == yamltree.Map && at.grandparent.Is(yamltree.Map): // indented too little
		remove()
		at.grandparent.Set(n.Key, n)
	case kind == 3: // a dash too many, or too few
		if n.Kind == yamltree.List && len(n.Kids) > 0 {
			become(*n.Kids[0])
		} else {
			become(yamltree.Node{Kind: yamltree.List, Kids: []*yamltree.Node{n.Clone()}})
		}
	case kind == 4: // pasted from another field
		become(*pick(r, all...).node.Clone())
	case n.Kind == yamltree.Number:
		become(pick(r, number("0"), number("-1"), number("1"), number("70000"), number(n.Text+"0"), number("1.5"),
			number("99999999999"), *yamltree.NewString(n.Text), *yamltree.NewString("50%"), *yamltree.NewString("200%")))
	case n.Kind == yamltree.Bool:
		become(pick(r, yamltree.Node{Kind: yamltree.Bool, Text: "true"}, yamltree.Node{Kind: yamltree.Bool, Text: "false"},
			*yamltree.NewString(n.Text)))
	case n.Kind == yamltree.String && kind == 5:
		become(pick(r, number("8080"), number("0"), yamltree.Node{Kind: yamltree.Bool, Text: "true"}, yamltree.Node{}))
	case n.Kind == yamltree.String:
		n.Text = misspelt(r, n.Text)
	default:
		become(pick(r, yamltree.Node{Kind: n.Kind}, yamltree.Node{}))
	}
}

func misspelt(r *rand.Rand, s string) string {
	cut := r.IntN(len(s) + 1)
	return strings.ToValidUTF8(pick(r,
		strings.ToUpper(s), strings.ToLower(s), s[:cut]+s[min(cut+1, len(s)):], s+"s", s+" ", s+"-", s+"_1", s+".x", "/"+
			s, "../"+s, "-"+s, "1"+s, "",
		strings.Repeat(s, 4), s+strings.Repeat("x", 50), s+"B", "9"+
			strings.Replace(s, "M", "G", 1), strings.ReplaceAll(s, "-", "_"), strings.TrimPrefix(s, "/"),
	), "")
}
