package object

import (
	"fmt"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/tree"
)

// Errorf returns one error about a field of the object.
func (o *Object) Errorf(field, format string, args ...any) diag.List {
	return o.Own(diag.List{{Field: field, Message: fmt.Sprintf(format, args...)}})
}

// Warnf returns one warning about a field of the object.
func (o *Object) Warnf(field, format string, args ...any) diag.List {
	problems := o.Errorf(field, format, args...)
	problems[0].Warning = true
	return problems
}

// Own adds the object's name, file and line to problems about its fields.
func (o *Object) Own(problems diag.List) diag.List {
	for i := range problems {
		p := &problems[i]
		p.Resource = o.String()
		if o.Owner == nil {
			p.File, p.Line = o.place(func(n *tree.Node) (*tree.Node, bool) { return n.Locate(p.Field) })
			continue
		}
		p.Resource += " (from Workload " + o.Owner.Name + ")"
		field, exists := o.Node.Locate(p.Field)
		p.File, p.Line = o.Owner.place(func(n *tree.Node) (*tree.Node, bool) {
			if found := n.Find(func(n *tree.Node) bool { return exists && cameFrom(field, n) }); found != nil {
				return found, true
			}
			return n, false
		})
	}
	return problems
}

// cameFrom guesses whether a generated field is a copy of a node of its Workload.
func cameFrom(field, n *tree.Node) bool {
	if field.Kind >= tree.Map || field.Text == "" {
		return field.Key != "" && field.Key == n.Key && tree.Equal(field, n)
	}
	return n.Text == field.Text || n.Key == field.Text
}

// place returns the file and line of the first source that has what find looks for, or else of the nearest miss.
func (o *Object) place(find func(*tree.Node) (*tree.Node, bool)) (file string, line int) {
	sources := o.Sources
	if sources == nil {
		sources = []Source{{o.File, o.Node}}
	}
	for _, source := range sources {
		n, found := find(source.Node)
		if file, line = source.File, int(n.Line); found && n != source.Node {
			break
		}
	}
	return file, line
}
