package yamltree

import "strings"

// HasVariable reports whether n is text with a ${NAME} in it, which Flux may substitute.
func (n *Node) HasVariable() bool { return n.Is(String) && HasVariable(n.Text) }

// HasVariable reports whether text has a ${NAME} in it.
func HasVariable(text string) bool {
	_, rest, opened := strings.Cut(text, "${")
	return opened && strings.Contains(rest, "}")
}
