package registry

import (
	"bytes"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// value is text to store at a path of map keys.
type value struct {
	path []string
	text string
}

// edit stores values in one document, and keeps its comments, key order, marker and line ends.
func edit(text []byte, values []value) ([]byte, error) {
	var marker []byte
	if bytes.HasPrefix(text, []byte("---")) {
		marker = []byte("---\n")
	}
	doc, err := yaml.Parse(string(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))))
	if err != nil {
		return nil, err
	}
	isJSON := doc.YNode().Style == yaml.FlowStyle
	for _, v := range values {
		n := doc.YNode()
		for _, key := range v.path {
			n = child(n, key, isJSON)
		}
		n.Kind = yaml.ScalarNode
		n.Tag = yaml.NodeTagString
		n.Value = v.text
		n.Alias = nil
		if isJSON || yaml.IsValueNonString(v.text) {
			n.Style = yaml.DoubleQuotedStyle
		}
	}
	out, err := yaml.Marshal(doc.Document())
	out = append(marker, out...)
	if bytes.Contains(text, []byte("\r\n")) {
		out = bytes.ReplaceAll(out, []byte("\n"), []byte("\r\n"))
	}
	return out, err
}

// child returns the value of key in n, and makes n a map with that key if need be.
func child(n *yaml.Node, key string, isJSON bool) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		*n = *yaml.CopyYNode(n.Alias)
		n.Anchor = ""
	}
	if len(n.Content) == 0 {
		n.Kind = yaml.MappingNode
		n.Tag = ""
		n.Value = ""
		n.Style = 0
	}
	for i := 0; i < len(n.Content); i += 2 {
		if n.Content[i].Value == key {
			return n.Content[i+1]
		}
	}
	name := yaml.NewStringRNode(key).YNode()
	if isJSON || yaml.IsValueNonString(key) {
		name.Style = yaml.DoubleQuotedStyle
	}
	n.Content = append(n.Content, name, new(yaml.Node))
	return n.Content[len(n.Content)-1]
}
