package e2e

import (
	"bytes"
	"context"
	"testing"

	"github.com/fluxcd/pkg/kustomize"
	ssautils "github.com/fluxcd/pkg/ssa/utils"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type manifest = unstructured.Unstructured

// applier brings an app's rendered directory to the cluster.
type applier interface {
	sync(*app) error
	// delete removes the Application or Kustomization, with cascade.
	delete(*app)
}

// underBothAppliers runs a test once under Flux's controller, and once with kubectl as Argo CD runs it.
func underBothAppliers(t *testing.T, test func(*testing.T, applier)) {
	t.Parallel()
	t.Run("flux", func(t *testing.T) { t.Parallel(); test(t, new(flux)) })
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

// live returns the cluster's copy of o, which is empty if there is none.
func live(ctx context.Context, o *manifest) *manifest {
	got := new(manifest)
	got.SetGroupVersionKind(o.GroupVersionKind())
	_ = cluster.client.Get(ctx, client.ObjectKeyFromObject(o), got)
	return got
}
