package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/fluxcd/pkg/kustomize"
)

func TestMovingBetweenFluxLevelsDeletesNoData(t *testing.T) {
	t.Parallel()
	a := newApp(t, nil)
	levels := map[string]*flux{}
	ship := func(level string) {
		write(t, filepath.Join(a.dir, "app.yaml"), "apiVersion: v1\nkind: Namespace\nmetadata: {name: "+a.namespace+"}\n"+
			a.db("1Gi", "runLevel: "+level, deletePolicy)+a.workload("wiki", "runLevel: "+level, "image: example.com/a:1", "storage: {pages: {mountPath: /p, size: 1Gi}}")+
			"---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: stays, namespace: default, annotations: {render.gitops.dev/run-level: \"10\"}}\n")
		run(t, a.dir, "render", "build", "app.yaml", "--layout", "flux", "-o", "rendered")
		// A level that has left the chain is orphaned, so nothing runs for it.
		for _, k := range fluxChain(t, filepath.Join(a.dir, "rendered")) {
			if k.Spec.DeletionPolicy != "Orphan" || !k.Spec.Prune {
				t.Fatalf("%s: %+v", k.Name, k.Spec)
			}
			if levels[k.Name] == nil {
				levels[k.Name] = &flux{name: k.Name}
			}
			objects := build(t, filepath.Join(a.dir, k.Spec.Path))
			check(t, levels[k.Name].sync(t.Context(), objects, func() { a.awaitHealth(objects) }))
		}
		a.awaitControllers()
	}
	ship("10")
	claims, deployments := a.claims(), uids(t, a.namespace, "apps/v1", "Deployment")
	ship("20")
	if uids(t, a.namespace, "apps/v1", "Deployment")["wiki"] == deployments["wiki"] {
		t.Error("Flux did not delete the unprotected Deployment, so this test proves nothing")
	}
	ship("10")
	same(t, "claims", a.claims(), claims)
}

func TestFluxVariablesLeaveGeneratedFilesAlone(t *testing.T) {
	a := newApp(t, nil)
	a.commit(a.server(`files: {/run.sh: "echo ${HOME} $$"}`) + "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: theirs}\ndata: {a: \"${HOME}\"}\n")
	dir := filepath.Join(a.dir, "rendered")
	resources, err := kustomize.SecureBuild(dir, dir, false)
	check(t, err)
	settings := parse(t, "spec: {postBuild: {substitute: {HOME: rewritten}}}")[0]
	for _, r := range resources.Resources() {
		_, err := kustomize.SubstituteVariables(t.Context(), cluster.client, *settings, r)
		check(t, err)
	}
	text, err := resources.AsYaml()
	if check(t, err); !strings.Contains(string(text), "echo ${HOME} $$") || !strings.Contains(string(text), "a: rewritten") {
		t.Fatalf("want only the passed-through ConfigMap rewritten:\n%s", text)
	}
}
