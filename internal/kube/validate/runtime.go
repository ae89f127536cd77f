package validate

import (
	"strings"

	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/kube/kinds"
	"render.gitops.dev/render/internal/kube/refs"
	"render.gitops.dev/render/internal/parallel"
)

// longestStatefulSetName leaves room for the revision hash in a 63-character label.
const longestStatefulSetName = 52

// runtimeProblems finds what the server accepts but cannot work. It is an error in what render generated,
// and a warning in other people's manifests.
func runtimeProblems(objects []*kube.Object, graph *refs.Graph) diag.List {
	scalers := graph.Autoscalers(objects)
	pods := refs.NewPods(objects)
	return parallel.Concat(objects, func(o *kube.Object) (problems diag.List) {
		switch {
		case o.IsRemoval() || o.IsSOPS():
		case o.GroupKind == kinds.Secret:
			return strandedCiphertext(o)
		case o.GroupKind == kinds.StatefulSet && len(o.Name) > longestStatefulSetName:
			problems = o.Errorf("metadata.name", "must be at most %d characters, or the StatefulSet cannot create pods",
				longestStatefulSetName)
		case o.GroupKind == kinds.Budget:
			problems = blocksDrains(o, pods, scalers)
		case o.Facts.Rolls:
			problems = sharesClaim(o, graph, scalers)
		}
		return problems.WarningsIf(o.Owner == nil)
	})
}

// strandedCiphertext refuses a Secret that would give its pods SOPS ciphertext for a password.
func strandedCiphertext(o *kube.Object) diag.List {
	keys := o.StrandedCiphertext()
	if keys == nil {
		return nil
	}
	return o.Errorf("",
		"the value of %s is SOPS ciphertext that Flux cannot decrypt, since it is cut off from its file's "+
			"keys, as happens under a secretGenerator's envs. Encrypt the whole Secret with SOPS, or list the file under files",
		strings.Join(keys, ", "))
}

func blocksDrains(o *kube.Object, pods refs.Pods, scalers refs.Autoscalers) diag.List {
	// The usual budget lets one pod go, whatever it covers.
	if o.Node.Int(0, "spec", "maxUnavailable") > 0 {
		return nil
	}
	var spec policyv1.PodDisruptionBudgetSpec
	if o.Node.Get("spec").Decode(&spec).Failed() || spec.Selector == nil {
		return nil
	}
	total := 0
	for _, w := range pods.Selected(o.Namespace, spec.Selector) {
		if w.GroupKind != kinds.Deployment && w.GroupKind != kinds.StatefulSet {
			return nil // the number of its pods is not known
		}
		if w.Node.Get("spec", "replicas").HasVariable() {
			return nil
		}
		fewest, _ := scalers.Range(w)
		total += fewest
	}
	scaled := func(value *intstr.IntOrString) (int, bool) {
		n, err := intstr.GetScaledValueFromIntOrPercent(value, total, true)
		return n, err == nil && total > 0
	}
	if n, ok := scaled(spec.MinAvailable); ok && n >= total {
		return o.Errorf("spec.minAvailable", "%s of %d replicas blocks every node drain; lower it, "+
			"add replicas or use maxUnavailable: 1", spec.MinAvailable, total)
	}
	if n, ok := scaled(spec.MaxUnavailable); ok && n == 0 {
		return o.Errorf("spec.maxUnavailable", "0 blocks every node drain; use 1")
	}
	return nil
}

func sharesClaim(o *kube.Object, graph *refs.Graph, scalers refs.Autoscalers) (problems diag.List) {
	if _, most := scalers.Range(o); most <= 1 {
		return nil
	}
	for _, mounted := range o.MountedClaims() {
		for _, claim := range graph.Find(mounted) {
			if claim.IsExclusiveClaim() {
				problems = append(problems, o.Errorf("spec.replicas",
					"several replicas cannot share the ReadWriteOnce claim %s; use one replica, ReadWriteMany or a StatefulSet",
					mounted.Name)...)
			}
		}
	}
	return problems
}
