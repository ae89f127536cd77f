package refs_test

import (
	"testing"

	. "render.gitops.dev/render/internal/rendertest"
	"render.gitops.dev/render/pkg/fn"
)

func TestAWorkloadPipedFromKustomizeMayNotNameARenamedGenerator(t *testing.T) {
	user := Workload("dev-a", "envFrom: [{configMapRef: {name: settings}}]")
	Refuses(t, user+Manifest("v1", "ConfigMap", "dev-settings-5h8k2m9bcd"), fn.Options{}, "which kustomize has renamed")
	Render(t, user+Manifest("v1", "ConfigMap", "other-settings-5h8k2m9bcd")).Warns("")
}
