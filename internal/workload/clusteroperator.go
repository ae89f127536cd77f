package workload

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/kube/kinds"
	"render.gitops.dev/render/internal/yamltree"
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
	o := b.keep(custom[struct{}]{
		kinds.ClusterOperator.Group + "/v1",
		kinds.ClusterOperator.Kind,
		meta,
		&struct{}{},
	}.object())
	o.Node.Ensure("status").Set("versions", yamltree.Encode([]operandVersion{{"operator", b.operatorVersion()}}))
	setRelated(o, op.RelatedObjects)
}

// CompleteClusterOperators adds what a ClusterOperator needs once all objects are known.
func CompleteClusterOperators(objects []*kube.Object) {
	for _, o := range objects {
		if o.GroupKind == kinds.ClusterOperator && !o.IsRemoval() {
			annotateExpectedVersion(o)
		}
	}
	addRelatedObjects(objects)
}

// annotateExpectedVersion copies the version for the health checks, since the server drops a manifest's status.
func annotateExpectedVersion(o *kube.Object) {
	for _, v := range o.Node.Items("status", "versions") {
		if v.Str("name") == "operator" {
			o.Annotate(api.ExpectedVersion, v.Str("version"))
		}
	}
}

// addRelatedObjects completes each generated ClusterOperator's relatedObjects: its namespace, the objects of its
// component, and those of no component that are in its namespace or in none.
func addRelatedObjects(objects []*kube.Object) {
	isGenerated := func(o *kube.Object) bool { return o.GroupKind == kinds.ClusterOperator && o.Owner != nil }
	if !slices.ContainsFunc(objects, isGenerated) {
		return
	}
	plurals := map[kinds.GroupKind]string{}
	for _, o := range objects {
		plurals[o.Defines()] = o.Node.Str("spec", "names", "plural")
	}
	byComponent := map[string][]api.RelatedObject{}
	byNamespace := map[string][]api.RelatedObject{}
	for _, o := range objects {
		if o.GroupKind == kinds.ClusterOperator || o.IsRemoval() {
			continue
		}
		related := api.RelatedObject{
			Group:     o.Group,
			Resource:  cmp.Or(plurals[o.GroupKind], plural(o.Kind)),
			Namespace: o.Namespace,
			Name:      o.Name,
		}
		byComponent[o.Component] = append(byComponent[o.Component], related)
		// The namespace's entry covers its data, whose names a generator may still change.
		if o.Owner == nil && o.Annotation(api.Component) == "" && o.KeptName == "" && o.GroupKind != kinds.ConfigMap &&
			o.GroupKind != kinds.Secret {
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
	kind = strings.ToLower(kind)
	switch {
	case strings.HasSuffix(kind, "ts"): // Endpoints, SecurityContextConstraints
		return kind
	case strings.HasSuffix(kind, "ay") || strings.HasSuffix(kind, "ey"):
		return kind + "s"
	}
	guess, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: kind})
	return guess.Resource
}

func setRelated(operator *kube.Object, related []api.RelatedObject) {
	slices.SortFunc(related, func(a, b api.RelatedObject) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Resource, b.Resource),
			cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	list := yamltree.Encode(slices.Compact(related))
	for _, item := range list.Kids {
		for _, required := range []string{"group", "name"} { // even when empty
			item.Set(required, yamltree.NewString(item.Str(required)))
		}
	}
	operator.Node.Ensure("status").Set("relatedObjects", list)
}
