package workload

import (
	"cmp"
	"slices"
	"strings"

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
// component, and those of no component that are in its namespace or in none.
func Relate(objects []*object.Object) {
	isGenerated := func(o *object.Object) bool { return o.GroupKind == object.ClusterOperator && o.Owner != nil }
	if !slices.ContainsFunc(objects, isGenerated) {
		return
	}
	plurals := map[object.GroupKind]string{}
	for _, o := range objects {
		plurals[o.Defines()] = o.Node.Str("spec", "names", "plural")
	}
	byComponent, byNamespace := map[string][]api.RelatedObject{}, map[string][]api.RelatedObject{}
	for _, o := range objects {
		if o.GroupKind == object.ClusterOperator || o.IsStub() {
			continue
		}
		related := api.RelatedObject{Group: o.Group, Resource: cmp.Or(plurals[o.GroupKind], plural(o.Kind)), Namespace: o.Namespace, Name: o.Name}
		byComponent[o.Component] = append(byComponent[o.Component], related)
		// The namespace's entry covers its data, whose names a generator may still change.
		if o.Owner == nil && o.Annotation(api.Component) == "" && o.OrderedAs == "" && o.GroupKind != object.ConfigMap && o.GroupKind != object.Secret {
			byNamespace[o.Namespace] = append(byNamespace[o.Namespace], related)
		}
	}
	for _, operator := range objects {
		var own []api.RelatedObject
		if !isGenerated(operator) || operator.Node.Get("status", "relatedObjects").Decode(&own) != nil {
			continue
		}
		namespace := operator.Owner.Namespace
		if namespace != "" {
			own = append(own, api.RelatedObject{Resource: "namespaces", Name: namespace})
		}
		setRelated(operator, slices.Concat(own, byComponent[operator.Component], byNamespace[namespace], byNamespace[""]))
	}
}

// plural guesses the resource of a kind whose CRD is not at hand.
func plural(kind string) string {
	switch kind = strings.ToLower(kind); {
	case strings.HasSuffix(kind, "ts"): // Endpoints, SecurityContextConstraints
		return kind
	case strings.HasSuffix(kind, "ay") || strings.HasSuffix(kind, "ey"):
		return kind + "s"
	}
	guess, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: kind})
	return guess.Resource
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
