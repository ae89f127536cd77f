package workload

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/tree"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

type operandVersion struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

func (b *builder) clusterOperator() {
	op := b.spec.Operator
	if op == nil || op.ClusterOperator == "" {
		return
	}
	meta := b.objectMeta(op.ClusterOperator, nil, nil)
	meta.Namespace = ""
	o := b.keep(custom[struct{}]{object.ClusterOperator.Group + "/v1", object.ClusterOperator.Kind, meta, &struct{}{}}.object())
	o.Node.Ensure("status").Set("versions", tree.Encode([]operandVersion{{"operator", b.operatorVersion()}}))
	setRelated(o, op.RelatedObjects)
}

// Relate completes each generated ClusterOperator's relatedObjects: its namespace, the objects of its
// component, and those that belong to no component.
func Relate(objects []*object.Object) {
	for _, operator := range objects {
		if operator.GroupKind != object.ClusterOperator || operator.Owner == nil {
			continue
		}
		var related []api.RelatedObject
		if operator.Node.Get("status", "relatedObjects").Decode(&related) != nil {
			continue // a patch has made it something else
		}
		if namespace := operator.Owner.Namespace; namespace != "" {
			related = append(related, api.RelatedObject{Resource: "namespaces", Name: namespace})
		}
		for _, o := range objects {
			// The namespace's entry covers its data, whose names a generator may still change.
			unowned := o.Owner == nil && o.Annotation(api.Component) == "" && o.OrderedAs == "" && o.GroupKind != object.ConfigMap && o.GroupKind != object.Secret
			if (unowned || o.Component == operator.Component) && o.GroupKind != object.ClusterOperator && !o.IsStub() {
				related = append(related, api.RelatedObject{Group: o.Group, Resource: resourceOf(o, objects), Namespace: o.Namespace, Name: o.Name})
			}
		}
		setRelated(operator, related)
	}
}

func resourceOf(o *object.Object, objects []*object.Object) string {
	if o.GoType() == nil {
		if i := slices.IndexFunc(objects, func(crd *object.Object) bool { return crd.Defines() == o.GroupKind }); i >= 0 {
			return objects[i].Node.Str("spec", "names", "plural")
		}
	}
	plural, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: o.Kind})
	return plural.Resource
}

func setRelated(operator *object.Object, related []api.RelatedObject) {
	slices.SortFunc(related, func(a, b api.RelatedObject) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Resource, b.Resource), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	list := tree.Encode(slices.Compact(related))
	for _, item := range list.Kids {
		for _, required := range []string{"group", "name"} { // even when empty
			item.Set(required, tree.NewString(item.Str(required)))
		}
	}
	operator.Node.Ensure("status").Set("relatedObjects", list)
}
