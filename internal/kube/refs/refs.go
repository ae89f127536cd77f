// Package refs follows the names by which objects refer to each other. Package kinds says which fields hold them.
package refs

import (
	"cmp"

	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/kube/kinds"
	"render.gitops.dev/render/internal/yamltree"
)

// Ref is one use of another object's name.
type Ref struct {
	*kinds.Reference
	// Target is the identity that the name stands for, whether or not the render has it.
	Target kube.ID
	// name is the scalar that holds the name, and holder the map around it.
	name, holder *yamltree.Node
}

// Of lists the references of o: those of its pods, those of its kind, and any at the extra fields.
func Of(o *kube.Object, extra ...kinds.Reference) (refs []Ref) {
	if o.IsRemoval() {
		return nil
	}
	if pod := o.PodTemplate().Get("spec"); pod != nil {
		refs = appendRefs(refs, o, pod, kinds.PodReferences)
	}
	refs = appendRefs(refs, o, o.Node, o.Facts.References)
	return appendRefs(refs, o, o.Node, extra)
}

func appendRefs(refs []Ref, from *kube.Object, root *yamltree.Node, fields []kinds.Reference) []Ref {
	for i := range fields {
		field := &fields[i]
		root.Each(field.Path, func(holder *yamltree.Node) {
			holder.Get(field.Field).Each(nil, func(name *yamltree.Node) {
				if name.Kind == yamltree.String && name.Text != "" {
					refs = append(refs, Ref{field, target(field, from, holder, name.Text), name, holder})
				}
			})
		})
	}
	return refs
}

func target(field *kinds.Reference, from *kube.Object, holder *yamltree.Node, name string) kube.ID {
	id := kube.ID{GroupKind: field.To, Namespace: cmp.Or(holder.Str("namespace"), from.Namespace), Name: name}
	switch {
	case field.To == kinds.GroupKind{}:
		id.GroupKind = kinds.Named(holder.Str("kind"))
	case field.KindMayVary:
		id.Kind = cmp.Or(holder.Str("kind"), id.Kind)
	}
	if id.Facts().ClusterScoped {
		id.Namespace = ""
	}
	return id
}
