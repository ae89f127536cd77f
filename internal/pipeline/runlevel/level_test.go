package runlevel_test

import (
	"slices"
	"strings"
	"testing"

	. "render.gitops.dev/render/internal/rendertest"
	"render.gitops.dev/render/pkg/fn"
)

func TestWhatAnObjectNeedsTakesTheLevelOfItsEarliestUser(t *testing.T) {
	const rbac = "rbac.authorization.k8s.io/v1"
	r := Render(t, Manifest("v1", "Namespace", "shop")+Manifest("v1", "ServiceAccount", "sa")+
		Manifest("v1", "ConfigMap", "unused")+
		Manifest(rbac, "Role", "r")+Manifest(rbac, "RoleBinding", "b", "roleRef: {kind: Role, name: r}",
		"subjects: [{kind: ServiceAccount, name: sa}]")+
		Manifest("bitnami.com/v1alpha1", "SealedSecret", "pull")+
		Manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", "sealedsecrets.bitnami.com",
			"spec: {group: bitnami.com, names: {kind: SealedSecret}}")+
		Manifest("v1", "PersistentVolumeClaim", "late",
			"spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}")+
		Workload("early", "runLevel: 20", "image: a", "serviceAccount: sa", "imagePullSecrets: [{name: pull}]",
			"envFrom: [{configMapRef: {name: late}}]")+
		Workload("late", "runLevel: 70", "config: {A: a}", "volumes: {v: {persistentVolumeClaim: {claimName: late}}}"))
	for wave, objects := range map[string]string{
		"-30": "Namespace/shop ServiceAccount/sa Role/r RoleBinding/b SealedSecret/pull " +
			"CustomResourceDefinition/sealedsecrets.bitnami.com ConfigMap/late",
		"":   "ConfigMap/unused",
		"20": "PersistentVolumeClaim/late ServiceAccount/late Deployment/late",
	} {
		for object := range strings.FieldsSeq(objects) {
			r.Has(object, SyncWave, wave)
		}
	}
	Equal(t, r.Names()[:2], "Namespace/shop", "CustomResourceDefinition/sealedsecrets.bitnami.com")
}

func TestAnExplicitLaterLevel(t *testing.T) {
	user := Workload("a", "runLevel: 20", "envFrom: [{configMapRef: {name: c}}]")
	t.Run("is an error from run-level", func(t *testing.T) {
		Refuses(t, user+Manifest("v1", "ConfigMap", `c, annotations: {render.gitops.dev/run-level: "60"}`), fn.Options{},
			"is at level 60, but Deployment shop/a needs it at level 20")
	})
	t.Run("is a warning from a wave, which is never rewritten", func(t *testing.T) {
		r := Render(t, user+Manifest("v1", "ConfigMap", `c, annotations: {argocd.argoproj.io/sync-wave: "500"}`))
		r.Warns("is at level 99")
		r.Has("ConfigMap/c", SyncWave, "500")
	})
	t.Run("is a warning from a file name, and stays put on the next pass", func(t *testing.T) {
		result, err := fn.Render(fn.Join(fn.Parse("a.yaml", []byte(user)),
			fn.Parse("dir/0000_50_mine_c.yaml", []byte(Manifest("v1", "ConfigMap", "c")))), fn.Options{})
		if err != nil {
			t.Fatal(err)
		}
		r := Rendered{T: t, Result: result}
		r.Warns("is at level 50")
		if !slices.Contains(r.FileNames(fn.FileOptions{}), "0000_50_mine_c.yaml") ||
			Render(t, r.Stream()).Stream() != r.Stream() {
			t.Errorf("the name or the level moved:\n%s", r.Stream())
		}
	})
}

func TestANamespaceIsNeverInALaterWaveThanItsObjects(t *testing.T) {
	Render(t, Manifest("v1", "Namespace", "shop")+Manifest("v1", "ConfigMap",
		`c, annotations: {argocd.argoproj.io/sync-wave: "-100"}`)).Has("Namespace/shop", SyncWave, "-100")
}
