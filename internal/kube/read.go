package kube

import (
	"strings"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/yamltree"
)

// Parse returns the objects in the YAML or JSON of a file.
func Parse(file string, data []byte) ([]*Object, diag.List) {
	chunks, problems := yamltree.Split(data)
	objects, more := ParseChunks(file, chunks)
	return objects, append(problems.In(file), more...)
}

// ParseChunks is Parse for some of a file's documents.
func ParseChunks(file string, chunks []yamltree.Chunk) ([]*Object, diag.List) {
	docs, problems := yamltree.ParseChunks(chunks)
	objects, more := FromNodes(file, docs)
	return objects, append(problems.In(file), more...)
}

// FromNodes returns the objects in documents, with lists unpacked.
func FromNodes(file string, docs []*yamltree.Node) (objects []*Object, problems diag.List) {
	for _, doc := range docs {
		if items, isList := listItems(doc); isList {
			inner, more := FromNodes(file, items)
			objects = append(objects, inner...)
			problems = append(problems, more...)
		} else if message := notAnObject(doc); message != "" {
			problems = append(problems, diag.Problem{
				File:     file,
				Line:     int(doc.Line),
				Resource: doc.Str("kind"),
				Message:  message,
			})
		} else if len(doc.Kids) > 0 {
			o := New(doc)
			o.File = file
			objects = append(objects, o)
		}
	}
	return objects, problems
}

func listItems(doc *yamltree.Node) ([]*yamltree.Node, bool) {
	if doc.Kind == yamltree.List {
		return doc.Kids, true
	}
	itemKind, isList := strings.CutSuffix(doc.Str("kind"), "List")
	items := doc.Get("items")
	// A custom resource such as an AllowList has a name; a list has none.
	if !isList || (items != nil && items.Kind != yamltree.List && items.Kind != yamltree.Null) ||
		(itemKind != "" && !items.Is(yamltree.List) && doc.Str("metadata", "name") != "") {
		return nil, false
	}
	for _, item := range doc.Items("items") {
		// The API server leaves these out of the items of a typed list.
		if itemKind != "" && item.Get("kind") == nil {
			item.Set("kind", yamltree.NewString(itemKind))
			item.Set("apiVersion", yamltree.NewString(doc.Str("apiVersion")))
		}
	}
	return doc.Items("items"), true
}

func notAnObject(doc *yamltree.Node) string {
	switch {
	case doc.Kind == yamltree.Null || (doc.Kind == yamltree.Map && len(doc.Kids) == 0):
		return ""
	case doc.Kind != yamltree.Map:
		return "not a Kubernetes object: the document is " + doc.Kind.String()
	}
	var missing []string
	for _, key := range []string{"apiVersion", "kind"} {
		if doc.Str(key) == "" {
			missing = append(missing, key)
		}
	}
	if doc.Str("metadata", "name") == "" && doc.Str("metadata", "generateName") == "" {
		missing = append(missing, "metadata.name")
	}
	switch {
	case missing == nil:
		return ""
	case doc.Str("kind") == "Kustomization" && doc.Get("spec") == nil:
		return "a kustomization file is not a manifest; pass its directory"
	default:
		return "not a Kubernetes object: it has no " + strings.Join(missing, ", no ")
	}
}
