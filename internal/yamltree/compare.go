package yamltree

import (
	"strconv"
	"strings"
)

// Change is one difference between two trees. Old or New is nil where the field is absent.
type Change struct {
	// Path names list items by their name where they have one: containers[app].image.
	Path     string
	Old, New *Node
}

// Under reports whether the change is at or below path.
func (c Change) Under(path string) bool {
	rest, ok := strings.CutPrefix(c.Path, path)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// Compare lists the differences between two trees, as paths below path.
func Compare(path string, before, after *Node) []Change {
	switch {
	case Equal(before, after) || sameAmount(before, after):
		return nil
	case isMapOrAbsent(before) && isMapOrAbsent(after) && len(before.Items())+len(after.Items()) > 0:
		return compareMaps(path, before, after)
	case hasNamedItems(before) && hasNamedItems(after):
		return compareNamedItems(path, before, after)
	case before.Is(List) && after.Is(List) && len(before.Kids) == len(after.Kids) && before.Kids[0].Is(Map):
		var changes []Change
		for i := range before.Kids {
			changes = append(changes, Compare(path+"["+strconv.Itoa(i)+"]", before.Kids[i], after.Kids[i])...)
		}
		return changes
	}
	return []Change{{path, before, after}}
}

func isMapOrAbsent(n *Node) bool { return n == nil || n.Kind == Map }

func sameAmount(a, b *Node) bool {
	if a == nil || b == nil || !a.IsQuantity || !b.IsQuantity {
		return false
	}
	x, _ := a.Quantity()
	y, _ := b.Quantity()
	return x.Cmp(y) == 0
}

// match is the old and the new value under one key. One of the two may be nil.
type match struct {
	key      string
	old, new *Node
}

// matchByKey pairs items in the new order, and puts those that are gone last.
func matchByKey(before, after *Node, keyOf func(*Node) string) (matches []match) {
	unmatched := make(map[string]*Node, len(before.Items()))
	for _, n := range before.Items() {
		unmatched[keyOf(n)] = n
	}
	for _, n := range after.Items() {
		matches = append(matches, match{keyOf(n), unmatched[keyOf(n)], n})
		delete(unmatched, keyOf(n))
	}
	for _, n := range before.Items() {
		if unmatched[keyOf(n)] != nil {
			matches = append(matches, match{keyOf(n), n, nil})
		}
	}
	return matches
}

func compareMaps(path string, before, after *Node) (changes []Change) {
	for _, m := range matchByKey(before, after, func(n *Node) string { return n.Key }) {
		changes = append(changes, Compare(Join(path, m.key), m.old, m.new)...)
	}
	return changes
}

func compareNamedItems(path string, before, after *Node) (changes []Change) {
	for _, m := range matchByKey(before, after, itemName) {
		itemPath := path + "[" + m.key + "]"
		if m.old == nil || m.new == nil {
			changes = append(changes, Change{itemPath, m.old, m.new})
		} else {
			changes = append(changes, Compare(itemPath, m.old, m.new)...)
		}
	}
	oldOrder := commonNames(before, after)
	newOrder := commonNames(after, before)
	if !Equal(oldOrder, newOrder) {
		changes = append(changes, Change{path + "[order]", oldOrder, newOrder})
	}
	// A custom resource may care about the difference between an empty list and none.
	if changes == nil && (before == nil || after == nil) {
		return []Change{{path, before, after}}
	}
	return changes
}

func itemName(n *Node) string {
	if name := n.Str("name"); name != "" {
		return name
	}
	return n.Str("metadata", "name")
}

// hasNamedItems reports whether n is absent, or a list whose items each have a name of their own.
func hasNamedItems(n *Node) bool {
	if n != nil && n.Kind != List {
		return false
	}
	seen := map[string]bool{}
	for _, item := range n.Items() {
		name := itemName(item)
		if name == "" || seen[name] {
			return false
		}
		seen[name] = true
	}
	return true
}

// commonNames lists, in a's order, the names that both lists have.
func commonNames(a, b *Node) *Node {
	inB := map[string]bool{}
	for _, item := range b.Items() {
		inB[itemName(item)] = true
	}
	names := &Node{Kind: List}
	for _, item := range a.Items() {
		if inB[itemName(item)] {
			names.Kids = append(names.Kids, NewString(itemName(item)))
		}
	}
	return names
}
