package yamltree

import (
	"strconv"
	"strings"
)

// AppendYAML appends n, a map or list that is not empty, as one block-style YAML document.
//
// Rendered files are committed, so their bytes must not move with a library's release, and each text must
// read back the same under YAML 1.1 and 1.2. No YAML library promises both.
func (n *Node) AppendYAML(out []byte) []byte { return appendKids(out, n, 0) }

// KeepSpelling has AppendYAML write the numbers and booleans below n as they were typed: 0755, and not 493.
func (n *Node) KeepSpelling() {
	n.Walk(func(n *Node) { n.keepsSpelling = n.Kind == Number || n.Kind == Bool })
}

// longestKey is well under the length at which YAML demands the "? key" form.
const longestKey = 128

// appendKids writes a non-empty collection whose first line is indented already.
func appendKids(out []byte, n *Node, indent int) []byte {
	for i, kid := range n.Kids {
		if i > 0 {
			out = appendIndent(out, indent)
		}
		switch {
		case n.Kind == List:
			out = append(out, '-')
		case len(kid.Key) > longestKey:
			out = append(appendText(append(out, "? "...), kid.Key), '\n')
			out = append(appendIndent(out, indent), ':')
		default:
			out = append(appendText(out, kid.Key), ':')
		}
		switch {
		case len(kid.Kids) == 0:
			out = appendLeaf(append(out, ' '), kid, indent+2)
		case n.Kind == List:
			out = appendKids(append(out, ' '), kid, indent+2)
		case kid.Kind == List:
			out = appendKids(appendIndent(append(out, '\n'), indent), kid, indent)
		default:
			out = appendKids(appendIndent(append(out, '\n'), indent+2), kid, indent+2)
		}
	}
	return out
}

func appendIndent(out []byte, indent int) []byte {
	for range indent / 2 {
		out = append(out, "  "...)
	}
	return out
}

func appendLeaf(out []byte, n *Node, indent int) []byte {
	switch {
	case n.Kind == Map:
		out = append(out, "{}"...)
	case n.Kind == List:
		out = append(out, "[]"...)
	case n.keepsSpelling:
		out = append(out, n.Text...)
	case n.Kind != String:
		out = append(out, n.Literal()...)
	case fitsBlock(n.Text):
		return appendBlock(out, n.Text, indent)
	default:
		out = appendText(out, n.Text)
	}
	return append(out, '\n')
}

// fitsBlock leaves out text that starts with white space, which kustomize's own writer gets wrong as a block.
func fitsBlock(s string) bool {
	return strings.IndexByte(s, '\n') > 0 && s[0] > ' ' &&
		!strings.ContainsFunc(s, func(r rune) bool { return r != '\n' && r != '\t' && !strconv.IsPrint(r) })
}

func appendBlock(out []byte, s string, indent int) []byte {
	switch {
	case strings.HasSuffix(s, "\n\n"):
		out = append(out, "|+\n"...)
	case strings.HasSuffix(s, "\n"):
		out = append(out, "|\n"...)
	default:
		out = append(out, "|-\n"...)
		s += "\n"
	}
	for line := range strings.Lines(s) {
		if line != "\n" {
			out = appendIndent(out, indent)
		}
		out = append(out, line...)
	}
	return out
}

// appendText relies on every escape of strconv.Quote being a YAML escape too.
func appendText(out []byte, s string) []byte {
	if isPlain(s) {
		return append(out, s...)
	}
	return strconv.AppendQuote(out, s)
}

// isPlain reports whether every YAML reader takes s, unquoted, for the same text.
func isPlain(s string) bool {
	if s == "" || s[len(s)-1] == ' ' || s[len(s)-1] == ':' {
		return false
	}
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || (c == ' ' && (i == 0 || s[i-1] == ':' || s[i+1] == '#')) {
			return false
		}
	}
	switch c := s[0]; {
	case isLetter(c) || c == '/':
		if len(s) > len("false") {
			return true
		}
		_, isBool := booleans[s]
		return !isBool && !strings.EqualFold(s, "null")
	case c >= '0' && c <= '9':
		return strings.Trim(s, "0123456789abcdefABCDEFxXoOtTzZ_.,:+- ") != "" // 128Mi, but no number or date
	default:
		flag := strings.TrimPrefix(strings.TrimPrefix(s, "-"), "-")
		return flag != "" && flag != s && isLetter(flag[0])
	}
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }
