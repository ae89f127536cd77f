package tree

import (
	"fmt"
	"strings"

	"render.gitops.dev/render/internal/diag"
)

// suggest also knows, from `aka` tags, what Kubernetes or Helm charts call a field: "theirs" or "theirs=ours".
func suggest(key string, shape *Shape) string {
	var names, guesses []string
	ours := map[string]string{}
	for _, f := range shape.Fields {
		names, ours[f.Name] = append(names, f.Name), f.Name
		for alias := range strings.FieldsSeq(f.Tag.Get("aka")) {
			theirs, below, found := strings.Cut(alias, "=")
			if guesses, ours[theirs] = append(guesses, theirs), f.Name; found {
				ours[theirs] += "." + below
			}
		}
	}
	if nearest := diag.Nearest(key, append(names, guesses...)); nearest != "" {
		return fmt.Sprintf("did you mean %q?", ours[nearest])
	}
	if len(names) > 12 {
		return "remove it, or check its indentation"
	}
	return "the fields here are " + diag.Choices(names)
}
