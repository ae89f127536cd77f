package meaning

import (
	"slices"
	"strconv"
	"strings"

	"render.gitops.dev/render/internal/tree"
)

// Change is one difference between two normal forms. Old or New is nil where the field is absent.
type Change struct {
	// Path names list items by their name where they have one: containers[app].image.
	Path     string
	Old, New *tree.Node
}

// Under reports whether the change is at or below path.
func (c Change) Under(path string) bool {
	rest, ok := strings.CutPrefix(c.Path, path)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// Compare lists the differences between two results of Normalize, as paths below path.
func Compare(path string, before, after *tree.Node) []Change {
	switch {
	case before == nil && after == nil:
		return nil
	case tree.Equal(before, after) || sameAmount(before, after):
		return nil
	case (before == nil || before.Is(tree.Map)) && (after == nil || after.Is(tree.Map)) && len(before.Items())+len(after.Items()) > 0:
		return compareKeyed(before.Items(), after.Items(), func(n *tree.Node) string { return n.Key },
			func(key string) string { return tree.Join(path, key) }, true)
	case named(before) && named(after):
		changes := compareKeyed(before.Items(), after.Items(), itemName, func(name string) string { return path + "[" + name + "]" }, false)
		if a, b := commonNames(before, after), commonNames(after, before); !tree.Equal(a, b) {
			changes = append(changes, Change{path + "[order]", a, b})
		}
		return orWhole(changes, path, before, after)
	case before.Is(tree.List) && after.Is(tree.List) && len(before.Kids) == len(after.Kids) && before.Kids[0].Is(tree.Map):
		var changes []Change
		for i := range before.Kids {
			changes = append(changes, Compare(path+"["+strconv.Itoa(i)+"]", before.Kids[i], after.Kids[i])...)
		}
		return changes
	}
	return []Change{{path, before, after}}
}

// orWhole keeps the difference between an empty list and none, which a custom resource may care about.
func orWhole(changes []Change, path string, before, after *tree.Node) []Change {
	if changes == nil && (before == nil || after == nil) {
		return []Change{{path, before, after}}
	}
	return changes
}

func sameAmount(a, b *tree.Node) bool {
	if a == nil || b == nil || a.Line != quantity || b.Line != quantity {
		return false
	}
	x, _ := a.Quantity()
	y, _ := b.Quantity()
	return x.Cmp(y) == 0
}

func compareKeyed(before, after []*tree.Node, keyOf func(*tree.Node) string, pathOf func(string) string, open bool) (changes []Change) {
	old := make(map[string]*tree.Node, len(before))
	for _, n := range before {
		old[keyOf(n)] = n
	}
	compare := func(key string, a, b *tree.Node) {
		if open || (a != nil && b != nil) {
			changes = append(changes, Compare(pathOf(key), a, b)...)
		} else {
			changes = append(changes, Change{pathOf(key), a, b})
		}
	}
	for _, n := range after {
		compare(keyOf(n), old[keyOf(n)], n)
		delete(old, keyOf(n))
	}
	for _, n := range before {
		if old[keyOf(n)] != nil {
			compare(keyOf(n), n, nil)
		}
	}
	return changes
}

func itemName(n *tree.Node) string {
	if name := n.Str("name"); name != "" {
		return name
	}
	return n.Str("metadata", "name")
}

// named reports whether n is absent, or a list whose items each have a name of their own.
func named(n *tree.Node) bool {
	seen := map[string]bool{"": true}
	return n == nil || (n.Kind == tree.List && !slices.ContainsFunc(n.Kids, func(item *tree.Node) bool {
		name := itemName(item)
		defer func() { seen[name] = true }()
		return seen[name]
	}))
}

// commonNames lists, in a's order, the names that both lists have.
func commonNames(a, b *tree.Node) *tree.Node {
	inB := map[string]bool{}
	for _, item := range b.Items() {
		inB[itemName(item)] = true
	}
	names := &tree.Node{Kind: tree.List}
	for _, item := range a.Items() {
		if inB[itemName(item)] {
			names.Kids = append(names.Kids, tree.NewString(itemName(item)))
		}
	}
	return names
}

// longestValue keeps a summary to one line.
const longestValue = 100

// Summary gives the change in one line, with field in place of its path: "replicas 2 -> 3".
func (c Change) Summary(field string) string {
	before, after := brief(c.Old), brief(c.New)
	switch {
	case c.Old == nil && c.New.Kind == tree.Map:
		return field + " added"
	case c.New == nil && c.Old.Kind == tree.Map:
		return field + " removed"
	case len(before) > longestValue || len(after) > longestValue || strings.Contains(before+after, "\n"):
		return field + " changed"
	}
	return field + " " + before + " -> " + after
}

func brief(n *tree.Node) string {
	switch {
	case n == nil:
		return "(none)"
	case n.Kind >= tree.Map:
		data, _ := n.MarshalJSON() // a Node holds only what JSON can
		return string(data)
	case n.Text == "":
		return `""`
	}
	return n.Text
}
