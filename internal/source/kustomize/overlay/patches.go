package overlay

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/kube/kinds"
	"render.gitops.dev/render/internal/yamltree"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// PatchAdvice says what to do with a patch for a generated object.
const PatchAdvice = "a generated object exists only after kustomize has run, so patch its Workload, " +
	"or use that one's spec.patches"

// aim is the target of a patch or a replacement, and what that leaves out.
type aim struct {
	line    int
	target  *selector
	rejects []*selector
}

func (a aim) hits(o *kube.Object) bool {
	return a.target.matches(o) && !slices.ContainsFunc(a.rejects, func(s *selector) bool { return s.matches(o) })
}

func (l *layer) aims() (aims []aim) {
	add := func(target *yamltree.Node, rejects []*yamltree.Node) {
		if target == nil || target.Str("kind") == kinds.Workload.Kind {
			return
		}
		a := aim{target: newSelector(target)}
		if l.Node.Find(func(n *yamltree.Node) bool { return n == target }) != nil {
			a.line = int(target.Line) // one from another file has no line in this one
		}
		for _, reject := range rejects {
			a.rejects = append(a.rejects, newSelector(reject))
		}
		aims = append(aims, a)
	}
	for _, patch := range l.patchEntries() {
		add(patch.Get("target"), nil)
	}
	for _, replacement := range l.replacements() {
		replacement.Each([]string{"targets"}, func(t *yamltree.Node) { add(t.Get("select"), t.Items("reject")) })
	}
	return aims
}

// refusePatchesOfGenerated finds the targets that match a generated object, which kustomize passed over without a word.
// One that matches the Workload as well has been applied to that.
func (o *Overlay) refusePatchesOfGenerated(objects []*kube.Object) (problems diag.List) {
	for _, l := range o.layers {
		for _, a := range l.aims() {
			i := slices.IndexFunc(objects, func(generated *kube.Object) bool {
				if generated.Owner == nil || !a.hits(generated) || a.hits(generated.Owner) {
					return false
				}
				_, layers := o.history(generated.Owner)
				return slices.Contains(layers, l)
			})
			if i < 0 {
				continue
			}
			problems = append(problems, diag.Problem{File: l.File, Line: a.line, Message: fmt.Sprintf(
				"this target matches nothing of Workload %s, though it generates %s: %s. "+
					"If it is meant only for other objects, add labelSelector: '!%s'",
				objects[i].Owner.Name, objects[i].ID, PatchAdvice, api.LabelName)})
		}
	}
	return problems
}

// selector is a kustomize target. kustomize has refused one that does not compile.
type selector struct {
	names               *types.SelectorRegex
	labels, annotations labels.Selector
}

func newSelector(n *yamltree.Node) *selector {
	s := new(selector)
	var given types.Selector
	_ = n.Decode(&given) // kustomize reports a slip in its own file
	s.names, _ = types.NewSelectorRegex(&given)
	s.labels, _ = labels.Parse(given.LabelSelector)
	s.annotations, _ = labels.Parse(given.AnnotationSelector)
	return s
}

func (s *selector) matches(o *kube.Object) bool {
	if s.names == nil || s.labels == nil || s.annotations == nil {
		return false
	}
	_, version := resid.ParseGroupVersion(o.Node.Str("apiVersion"))
	return s.names.MatchGvk(resid.Gvk{Group: o.Group, Version: version, Kind: o.Kind}) &&
		slices.ContainsFunc(o.AllNames(), s.names.MatchName) &&
		slices.ContainsFunc(append(o.KustomizeHistory.Namespaces(), cmp.Or(o.Namespace, "default")),
			s.names.MatchNamespace) &&
		s.labels.Matches(labels.Set(o.Node.Texts("metadata", "labels"))) &&
		s.annotations.Matches(labels.Set(o.Node.Texts("metadata", "annotations")))
}
