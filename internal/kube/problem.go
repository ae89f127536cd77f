package kube

import (
	"fmt"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/yamltree"
)

// Errorf returns one error about a field of the object.
func (o *Object) Errorf(field, format string, args ...any) diag.List {
	return o.AddLocations(diag.List{{Field: field, Message: fmt.Sprintf(format, args...)}})
}

// Warnf returns one warning about a field of the object.
func (o *Object) Warnf(field, format string, args ...any) diag.List {
	return o.Errorf(field, format, args...).AsWarnings()
}

// AddLocations adds the object's name, file and line to problems about its fields.
func (o *Object) AddLocations(problems diag.List) diag.List {
	for i := range problems {
		p := &problems[i]
		p.Resource = o.String()
		p.Ref = diag.ResourceRef{APIVersion: o.Node.Str("apiVersion"), Kind: o.Kind, Namespace: o.Namespace, Name: o.Name}
		if o.Owner == nil {
			p.File, p.Line = o.findLine(func(n *yamltree.Node) (*yamltree.Node, bool) { return n.Locate(p.Field) })
			continue
		}
		p.Resource += " (from Workload " + o.Owner.Name + ")"
		field, exists := o.Node.Locate(p.Field)
		p.File, p.Line = o.Owner.findLine(func(n *yamltree.Node) (*yamltree.Node, bool) {
			if found := n.Find(func(n *yamltree.Node) bool { return exists && cameFrom(field, n) }); found != nil {
				return found, true
			}
			return n, false
		})
	}
	return problems
}

// cameFrom guesses whether a generated field is a copy of a node of its Workload.
func cameFrom(field, n *yamltree.Node) bool {
	if field.Kind >= yamltree.Map || field.Text == "" {
		return field.Key != "" && field.Key == n.Key && yamltree.Equal(field, n)
	}
	return n.Text == field.Text || n.Key == field.Text
}

// findLine returns the file and line of the first source that has what find looks for, or else of the nearest miss.
func (o *Object) findLine(find func(*yamltree.Node) (*yamltree.Node, bool)) (file string, line int) {
	sources := o.Sources
	if sources == nil {
		sources = []Source{{o.File, o.Node}}
	}
	for _, source := range sources {
		n, found := find(source.Node)
		file = source.File
		line = int(n.Line)
		if found && n != source.Node {
			break
		}
	}
	return file, line
}
