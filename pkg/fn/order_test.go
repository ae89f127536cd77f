package fn_test

import (
	"slices"
	"strings"
	"testing"

	"render.gitops.dev/render/pkg/fn"
)

func TestTheClusterOperatorsFileFollowsTheDeployments(t *testing.T) {
	files := render(t, workload("cluster-baremetal-operator", "runLevel: 31", "operator: {clusterOperator: baremetal, version: 4.20.0}")).files(fn.FileOptions{})
	equal(t, files[len(files)-3:], "0000_31_cluster-baremetal-operator_05_deployment.yaml", "0000_31_cluster-baremetal-operator_06_clusteroperator_baremetal.yaml", "kustomization.yaml")
}

func TestAnyNameMakesASafeFileName(t *testing.T) {
	role := func(name string) string {
		return manifest("rbac.authorization.k8s.io/v1", "ClusterRole", name+`, annotations: {render.gitops.dev/component: "../My  Part/"}`)
	}
	equal(t, render(t, role(`"a:b"`)+role("a.b")+role(strings.Repeat("x", 300))).files(fn.FileOptions{}),
		"0000_50_my-part_03_clusterrole_a-b.yaml", "0000_50_my-part_03_clusterrole_"+strings.Repeat("x", 90)+".yaml", "kustomization.yaml")
}

func TestWhatAnObjectNeedsTakesTheLevelOfItsEarliestUser(t *testing.T) {
	const rbac = "rbac.authorization.k8s.io/v1"
	r := render(t, manifest("v1", "Namespace", "shop")+manifest("v1", "ServiceAccount", "sa")+manifest("v1", "ConfigMap", "unused")+
		manifest(rbac, "Role", "r")+manifest(rbac, "RoleBinding", "b", "roleRef: {kind: Role, name: r}", "subjects: [{kind: ServiceAccount, name: sa}]")+
		manifest("bitnami.com/v1alpha1", "SealedSecret", "pull")+
		manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", "sealedsecrets.bitnami.com", "spec: {group: bitnami.com, names: {kind: SealedSecret}}")+
		manifest("v1", "PersistentVolumeClaim", "late", "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}")+
		workload("early", "runLevel: 20", "image: a", "serviceAccount: sa", "imagePullSecrets: [{name: pull}]", "envFrom: [{configMapRef: {name: late}}]")+
		workload("late", "runLevel: 70", "config: {A: a}", "volumes: {v: {persistentVolumeClaim: {claimName: late}}}"))
	for wave, objects := range map[string]string{
		"-30": "Namespace/shop ServiceAccount/sa Role/r RoleBinding/b SealedSecret/pull CustomResourceDefinition/sealedsecrets.bitnami.com ConfigMap/late",
		"":    "ConfigMap/unused",
		"20":  "PersistentVolumeClaim/late ServiceAccount/late Deployment/late",
	} {
		for object := range strings.FieldsSeq(objects) {
			r.has(object, syncWave, wave)
		}
	}
	equal(t, r.names()[:2], "Namespace/shop", "CustomResourceDefinition/sealedsecrets.bitnami.com")
}

func TestAnExplicitLaterLevel(t *testing.T) {
	user := workload("a", "runLevel: 20", "envFrom: [{configMapRef: {name: c}}]")
	t.Run("is an error from run-level", func(t *testing.T) {
		refuses(t, user+manifest("v1", "ConfigMap", `c, annotations: {render.gitops.dev/run-level: "60"}`), fn.Options{}, "is at level 60, but Deployment shop/a needs it at level 20")
	})
	t.Run("is a warning from a wave, which is never rewritten", func(t *testing.T) {
		r := render(t, user+manifest("v1", "ConfigMap", `c, annotations: {argocd.argoproj.io/sync-wave: "500"}`))
		r.warns("is at level 99")
		r.has("ConfigMap/c", syncWave, "500")
	})
	t.Run("is a warning from a file name, and stays put on the next pass", func(t *testing.T) {
		result, err := fn.Render(fn.Join(fn.Parse("a.yaml", []byte(user)), fn.Parse("dir/0000_50_mine_c.yaml", []byte(manifest("v1", "ConfigMap", "c")))), fn.Options{})
		if err != nil {
			t.Fatal(err)
		}
		r := rendered{t, result}
		if r.warns("is at level 50"); !slices.Contains(r.files(fn.FileOptions{}), "0000_50_mine_c.yaml") || render(t, r.stream()).stream() != r.stream() {
			t.Errorf("the name or the level moved:\n%s", r.stream())
		}
	})
}

func TestTheCVOLayout(t *testing.T) {
	cvo := fn.Options{Layout: fn.LayoutCVO, Record: true}
	r := renderWith(t, db("10Gi", "runLevel: 20")+workload("op", "operator: {clusterOperator: op}", "release: {profiles: [hypershift], capabilities: [A, B], featureSets: [OKD]}"), cvo)
	if text := r.stream(); strings.Contains(text, "argoproj") || strings.Contains(text, "fluxcd") {
		t.Errorf("applier annotations remain:\n%s", text)
	}
	r.has("StatefulSet/db", "metadata.annotations[include.release.openshift.io/self-managed-high-availability]", "true")
	r.has("ClusterOperator/op", "metadata.annotations[include.release.openshift.io/self-managed-high-availability]", "")
	r.has("ClusterOperator/op", "metadata.annotations[capability.openshift.io/name]", "A+B")
	r.has("ClusterOperator/op", "status.versions[0].version", "0.0.1-snapshot")
	cvo.Lock = r.Lock()
	refuses(t, db("20Gi"), cvo, "which the CVO cannot do")
}

func TestANamespaceIsNeverInALaterWaveThanItsObjects(t *testing.T) {
	render(t, manifest("v1", "Namespace", "shop")+manifest("v1", "ConfigMap", `c, annotations: {argocd.argoproj.io/sync-wave: "-100"}`)).has("Namespace/shop", syncWave, "-100")
}
