package yamltree

import (
	"slices"
	"strings"

	"render.gitops.dev/render/internal/diag"
)

// mostFieldsListed keeps the message about an unknown field to one line.
const mostFieldsListed = 12

func (d *decoder) unknownField(n *Node, shape *Shape) {
	var names []string
	for _, f := range shape.Fields {
		names = append(names, f.Name)
	}
	meant := fieldMeant(n.Key, shape, names)
	switch {
	case meant != "":
		d.fail(n, "unknown field; did you mean %q?", meant)
	case len(names) > mostFieldsListed:
		d.fail(n, "unknown field; remove it, or check its indentation")
	default:
		d.fail(n, "unknown field; the fields here are %s", diag.Choices(names))
	}
	d.last().Warning = true
	d.last().Code = diag.UnknownField
	d.last().Meant = meant
}

// fieldMeant also knows, from `aka` tags, what Kubernetes or Helm charts call a field: "theirs" or "theirs=ours".
func fieldMeant(key string, shape *Shape, names []string) string {
	candidates := slices.Clone(names)
	pathOf := map[string]string{}
	for _, f := range shape.Fields {
		pathOf[f.Name] = f.Name
		for alias := range strings.FieldsSeq(f.Tag.Get("aka")) {
			theirs, below, isNested := strings.Cut(alias, "=")
			candidates = append(candidates, theirs)
			pathOf[theirs] = f.Name
			if isNested {
				pathOf[theirs] += "." + below
			}
		}
	}
	return pathOf[diag.Nearest(key, candidates)]
}
