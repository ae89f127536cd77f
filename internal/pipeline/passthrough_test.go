package pipeline_test

import (
	"strings"
	"testing"

	. "render.gitops.dev/render/internal/rendertest"
	"render.gitops.dev/render/pkg/fn"
)

func TestHooksJobsAndStubsKeepTheirBehaviour(t *testing.T) {
	job := func(metadata string) string {
		return Manifest("batch/v1", "Job", metadata, "spec: {ttlSecondsAfterFinished: 5, "+
			"template: {spec: {restartPolicy: Never, containers: [{name: a, image: a, envFrom: [{configMapRef: {name: c}}]}]}}}")
	}
	r := Render(t, job("plain")+job("helm, annotations: {helm.sh/hook: pre-install}")+
		job(`argo, annotations: {argocd.argoproj.io/hook: PreSync, render.gitops.dev/run-level: "30"}`)+
		Manifest("v1", "ConfigMap", "c")+
		Manifest("apps/v1", "Deployment", `stub, annotations: {release.openshift.io/delete: "true"}`)+
		strings.Repeat(strings.Replace(job("x, annotations: {argocd.argoproj.io/hook: Sync}"), "name: x",
			"generateName: run-", 1), 2))
	r.Has("Job/plain", ConfigHash, "")
	r.Has("Job/plain", SyncOptions, "PruneLast=true")
	for _, name := range []string{"Job/helm", "Job/argo", "Deployment/stub"} {
		r.Has(name, SyncOptions, "")
		r.Has(name, SyncWave, "")
	}
	if _, err := r.Files(fn.FileOptions{}); err == nil || !strings.Contains(err.Error(), "generateName") {
		t.Errorf("a nameless object in a directory: %v", err)
	}
}
