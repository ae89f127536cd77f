package krm

import (
	"bytes"
	"slices"
	"strings"

	kyamlcomments "sigs.k8s.io/kustomize/kyaml/comments"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"render.gitops.dev/render/internal/yamltree"
)

// comments maps each item that has any to its form in kyaml's tree. render's own tree has no place for them.
type comments map[*yamltree.Node]*yaml.Node

// readComments parses the request a second time, and only if it may have a comment. list is its first parse.
func readComments(request []byte, list *yamltree.Node) comments {
	if bytes.IndexByte(request, '#') < 0 {
		return nil
	}
	text, _ := yamltree.UTF8(request) // it has been read once
	parsed, err := yaml.Parse(string(text))
	if err != nil || parsed.Field("items") == nil {
		return nil // JSON that is no YAML has no comments
	}
	found := comments{}
	items := list.Items("items")
	for i, item := range parsed.Field("items").Value.Content() {
		if i < len(items) && hasComment(item) {
			found[items[i]] = item
		}
	}
	return found
}

func hasComment(n *yaml.Node) bool {
	return n.HeadComment != "" || n.LineComment != "" || n.FootComment != "" || slices.ContainsFunc(n.Content, hasComment)
}

// withComments returns a list of one entry with the comments of original.
// If the library cannot place them, or its writer would change a value, the entry stays as it is.
func withComments(entry []byte, original *yaml.Node) []byte {
	list, err := yaml.Parse(string(entry))
	if err != nil {
		return entry
	}
	liftFlowComments(original)
	if err := kyamlcomments.CopyComments(yaml.NewRNode(original), yaml.NewRNode(list.Content()[0])); err != nil {
		return entry
	}
	commented, err := yaml.Marshal(list.YNode())
	before, _ := yamltree.Parse(entry)
	after, _ := yamltree.Parse(commented)
	if err != nil || !slices.EqualFunc(before, after, yamltree.Equal) {
		return entry
	}
	return commented
}

// liftFlowComments moves a comment that follows {...} or [...] to the line above, since render writes those as blocks.
func liftFlowComments(n *yaml.Node) {
	for i, kid := range n.Content {
		liftFlowComments(kid)
		if len(kid.Content) == 0 || kid.LineComment == "" {
			continue
		}
		holder := kid
		if n.Kind == yaml.MappingNode && i > 0 {
			holder = n.Content[i-1]
		}
		holder.HeadComment = strings.TrimSpace(holder.HeadComment + "\n" + kid.LineComment)
		kid.LineComment = ""
	}
}
