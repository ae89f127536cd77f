package output_test

import (
	"strings"
	"testing"

	. "render.gitops.dev/render/internal/rendertest"
	"render.gitops.dev/render/pkg/fn"
)

func TestTheClusterOperatorsFileFollowsTheDeployments(t *testing.T) {
	files := Render(t, Workload("cluster-baremetal-operator", "runLevel: 31",
		"operator: {clusterOperator: baremetal, version: 4.20.0}")).FileNames(fn.FileOptions{})
	Equal(t, files[len(files)-3:], "0000_31_cluster-baremetal-operator_05_deployment.yaml",
		"0000_31_cluster-baremetal-operator_06_clusteroperator_baremetal.yaml", "kustomization.yaml")
}

func TestAnyNameMakesASafeFileName(t *testing.T) {
	role := func(name string) string {
		return Manifest("rbac.authorization.k8s.io/v1", "ClusterRole",
			name+`, annotations: {render.gitops.dev/component: "../My  Part/"}`)
	}
	Equal(t, Render(t, role(`"a:b"`)+role("a.b")+role(strings.Repeat("x", 300))).FileNames(fn.FileOptions{}),
		"0000_50_my-part_03_clusterrole_a-b.yaml", "0000_50_my-part_03_clusterrole_"+strings.Repeat("x", 90)+
			".yaml", "kustomization.yaml")
}

func TestASecondConfigMapOrServiceRenamesNothing(t *testing.T) {
	first := []string{"config: {A: a}", "ports: {http: 80}"}
	more := Render(t, Workload("a", append(first, "files: {/f: f}", "services: {admin: {}}",
		"sidecars: {s: {image: s, config: {B: b}}}")...)).FileNames(fn.FileOptions{})
	for _, name := range Render(t, Workload("a", first...)).FileNames(fn.FileOptions{}) {
		if !strings.Contains(strings.Join(more, " "), name) {
			t.Errorf("%s is not among %v", name, more)
		}
	}
}
