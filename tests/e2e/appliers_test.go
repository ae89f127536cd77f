package e2e

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/fluxcd/cli-utils/pkg/kstatus/polling"
	"github.com/fluxcd/pkg/kustomize"
	"github.com/fluxcd/pkg/ssa"
	"github.com/fluxcd/pkg/ssa/normalize"
	ssautils "github.com/fluxcd/pkg/ssa/utils"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type manifest = unstructured.Unstructured

// applier syncs rendered objects. healthy blocks until they are.
type applier interface {
	sync(ctx context.Context, objects []*manifest, healthy func()) error
}

// underBothAppliers runs a test once with Flux's engine and once with kubectl, as Argo CD runs it.
func underBothAppliers(t *testing.T, test func(*testing.T, applier)) {
	t.Parallel()
	t.Run("flux", func(t *testing.T) { t.Parallel(); test(t, &flux{name: "app"}) })
	t.Run("argo", func(t *testing.T) { t.Parallel(); test(t, new(argo)) })
}

// build reads a rendered directory as both appliers do, through its kustomization.yaml.
func build(t *testing.T, dir string) []*manifest {
	t.Helper()
	resources, err := kustomize.SecureBuild(dir, dir, false)
	check(t, err)
	text, err := resources.AsYaml()
	check(t, err)
	objects, err := ssautils.ReadObjects(bytes.NewReader(text))
	check(t, err)
	return objects
}

// inventory is what an applier has applied, so that it can prune.
type inventory []*manifest

func (old *inventory) replace(objects []*manifest) (stale []*manifest) {
	stale = slices.DeleteFunc(*old, func(o *manifest) bool {
		return slices.ContainsFunc(objects, func(kept *manifest) bool { return ssautils.FmtUnstructured(kept) == ssautils.FmtUnstructured(o) })
	})
	*old = slices.Clone(objects)
	return stale
}

// flux is one Kustomization with prune and wait, set up as kustomize-controller sets up its engine.
type flux struct {
	name    string
	applied inventory
}

const fluxGroup = "kustomize.toolkit.fluxcd.io"

func fluxManager(opts polling.Options) *ssa.ResourceManager {
	poller := polling.NewStatusPoller(cluster.client, cluster.client.RESTMapper(), opts)
	return ssa.NewResourceManager(cluster.client, poller, ssa.Owner{Field: "kustomize-controller", Group: fluxGroup})
}

func (f *flux) sync(ctx context.Context, objects []*manifest, healthy func()) error {
	if err := normalize.UnstructuredList(objects); err != nil {
		return err
	}
	manager, opts := fluxManager(polling.Options{}), ssa.DefaultApplyOptions()
	manager.SetOwnerLabels(objects, f.name, "flux-system")
	opts.ForceSelector = map[string]string{fluxGroup + "/force": "enabled"}
	opts.ExclusionSelector = map[string]string{fluxGroup + "/reconcile": "disabled", fluxGroup + "/ssa": "Ignore"}
	opts.IfNotPresentSelector = map[string]string{fluxGroup + "/ssa": "IfNotPresent"}
	if _, err := manager.ApplyAllStaged(ctx, objects, opts); err != nil {
		return err
	}
	_, err := manager.DeleteAll(ctx, f.applied.replace(objects), ssa.DeleteOptions{
		PropagationPolicy: metav1.DeletePropagationBackground,
		Inclusions:        manager.GetOwnerLabels(f.name, "flux-system"),
		Exclusions:        map[string]string{fluxGroup + "/prune": "disabled", fluxGroup + "/reconcile": "disabled"},
	})
	if err == nil {
		healthy()
	}
	return err
}

// argo runs what Argo CD's engine runs: kubectl apply by wave, with --force where the target or the live object says so.
type argo struct{ applied inventory }

func hasOption(o *manifest, option string) bool {
	return slices.Contains(strings.Split(o.GetAnnotations()["argocd.argoproj.io/sync-options"], ","), option)
}

// live returns the cluster's copy of o, which is empty if there is none.
func live(ctx context.Context, o *manifest) *manifest {
	got := new(manifest)
	got.SetGroupVersionKind(o.GroupVersionKind())
	_ = cluster.client.Get(ctx, client.ObjectKeyFromObject(o), got)
	return got
}

func (a *argo) sync(ctx context.Context, objects []*manifest, healthy func()) error {
	// Argo CD applies by wave, then by kind, with workloads after what they need.
	batches := map[[3]int][]*manifest{}
	for _, o := range objects {
		var key [3]int
		if key[0], _ = strconv.Atoi(o.GetAnnotations()["argocd.argoproj.io/sync-wave"]); hasOption(o, "PruneLast=true") {
			key[1] = 1
		}
		if hasOption(o, "Force=true") || hasOption(live(ctx, o), "Force=true") {
			key[2] = 1
		}
		batches[key] = append(batches[key], o)
	}
	for _, key := range slices.SortedFunc(maps.Keys(batches), func(a, b [3]int) int { return slices.Compare(a[:], b[:]) }) {
		text, err := ssautils.ObjectsToYAML(batches[key])
		if err == nil {
			_, err = piped("", text, "kubectl", "apply", "--validate=false", "--force="+strconv.FormatBool(key[2] == 1), "-f", "-")
		}
		if err != nil {
			return err
		}
	}
	stale := a.applied.replace(objects)
	for _, last := range []bool{false, true} {
		if last {
			healthy()
		}
		for _, o := range stale {
			if o = live(ctx, o); o.GetName() != "" && !hasOption(o, "Prune=false") && hasOption(o, "PruneLast=true") == last {
				if err := cluster.client.Delete(ctx, o, client.PropagationPolicy(metav1.DeletePropagationForeground)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
