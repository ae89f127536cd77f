package e2e

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	ssautils "github.com/fluxcd/pkg/ssa/utils"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// argo runs what Argo CD's engine runs: kubectl apply by wave,
// with --force where the target or the live object says so.
type argo struct{ applied []*manifest }

// trackingID marks what Argo CD has applied, which is all that it ever prunes.
const trackingID = "argocd.argoproj.io/tracking-id"

func hasOption(o *manifest, option string) bool {
	options := strings.Split(o.GetAnnotations()["argocd.argoproj.io/sync-options"], ",")
	return slices.ContainsFunc(options, func(have string) bool { return strings.TrimSpace(have) == option })
}

func (r *argo) sync(a *app) error {
	objects := a.rendered()
	waves := map[int][]*manifest{}
	for _, o := range objects {
		check(a.T, unstructured.SetNestedField(o.Object, a.namespace, "metadata", "annotations", trackingID))
		wave, _ := strconv.Atoi(o.GetAnnotations()["argocd.argoproj.io/sync-wave"])
		waves[wave] = append(waves[wave], o)
	}
	stale := slices.DeleteFunc(slices.Clone(r.applied), func(old *manifest) bool {
		return slices.ContainsFunc(objects, func(o *manifest) bool { return identity(o) == identity(old) })
	})
	r.applied = slices.Concat(objects, stale)
	var previous []*manifest
	for _, wave := range slices.Sorted(maps.Keys(waves)) {
		a.awaitHealth(previous)
		if err := applyWave(a, waves[wave]); err != nil {
			return err
		}
		previous = waves[wave]
	}
	prune(a, stale, func(o *manifest) bool { return !hasOption(o, "Prune=false") && !hasOption(o, "PruneLast=true") })
	if slices.ContainsFunc(stale, func(o *manifest) bool { return hasOption(o, "PruneLast=true") }) {
		a.awaitHealth(previous)
		prune(a, stale, func(o *manifest) bool { return !hasOption(o, "Prune=false") })
	}
	r.applied = objects
	return nil
}

// applyWave applies workloads after what they need, and those that are forced last.
func applyWave(a *app, objects []*manifest) error {
	batches := make([][]*manifest, 4)
	flags := []string{"--server-side=true", "--force=false", "--force=false", "--force=true"}
	for _, o := range objects {
		batch := 1
		switch {
		case hasOption(o, "Force=true") || hasOption(live(a.Context(), o), "Force=true"):
			batch = 3
		case hasOption(o, "PruneLast=true"):
			batch = 2
		case hasOption(o, "ServerSideApply=true"):
			batch = 0
		}
		batches[batch] = append(batches[batch], o)
	}
	for i, batch := range batches {
		if batch == nil {
			continue
		}
		text, err := ssautils.ObjectsToYAML(batch)
		check(a.T, err)
		_, err = piped("", text, "kubectl", "apply", "--validate=false", flags[i], "-f", "-")
		if err != nil {
			return err
		}
	}
	return nil
}

// prune deletes those of objects whose live copy allows it.
func prune(a *app, objects []*manifest, allows func(*manifest) bool) {
	for _, o := range objects {
		o = live(a.Context(), o)
		if o.GetAnnotations()[trackingID] != "" && allows(o) {
			err := cluster.client.Delete(a.Context(), o, client.PropagationPolicy(metav1.DeletePropagationForeground))
			check(a.T, client.IgnoreNotFound(err))
		}
	}
}

// delete is what the finalizer of an Application does.
func (r *argo) delete(a *app) {
	prune(a, r.applied, func(o *manifest) bool { return !hasOption(o, "Delete=false") })
}
