package runlevel_test

import (
	"path"
	"slices"
	"strings"
	"testing"

	. "render.gitops.dev/render/internal/rendertest"
	"render.gitops.dev/render/pkg/fn"
)

func atWave(name, wave string) string {
	return name + `, annotations: {argocd.argoproj.io/sync-wave: "` + wave + `"}`
}

// hook returns a Job that runs under the account sa.
func hook(name, events, weight string) string {
	metadata := name + `, annotations: {helm.sh/hook: "` + events + `", helm.sh/hook-weight: "` + weight + `"}`
	return Manifest("batch/v1", "Job", metadata,
		"spec: {template: {spec: {serviceAccountName: sa, restartPolicy: Never, containers: [{name: a, image: a}]}}}")
}

// components lists the component of each file of a Flux or CVO directory, in the order of applying,
// with | between levels.
func components(t *testing.T, input string, layout fn.Layout) string {
	var list []string
	last := ""
	for _, name := range RenderWith(t, input, fn.Options{Layout: layout}).FileNames(fn.FileOptions{}) {
		parts := strings.Split(path.Base(name), "_")
		if len(parts) < 3 {
			continue
		}
		level := path.Dir(name) + parts[1]
		if last != "" && level != last {
			list = append(list, "|")
		}
		last = level
		list = append(list, parts[2])
	}
	return strings.Join(slices.Compact(list), " ")
}

func TestNothingButAClaimMovesLater(t *testing.T) {
	token := Manifest("v1", "Secret", "token, annotations: {kubernetes.io/service-account.name: robot}",
		"type: kubernetes.io/service-account-token")
	user := Deployment(atWave("web", "1"), "serviceAccountName: robot", "")
	Render(t, Manifest("v1", "ServiceAccount", "robot")+token+user).Has("ServiceAccount/robot", SyncWave, "")
	Render(t, Workload("robot", "runLevel: 70")+token).Has("ServiceAccount/robot", SyncWave, "")
}

func TestWhatMakesASecretFollowsItsUser(t *testing.T) {
	const externalSecrets, certManager = "external-secrets.io/v1", "cert-manager.io/v1"
	out := Render(t, Workload("migrate", "type: Job", "runLevel: 40",
		"envFrom: [{secretRef: {name: login}}, {secretRef: {name: tls}}]")+
		Manifest(externalSecrets, "ExternalSecret", "login", "spec: {secretStoreRef: {name: vault}}")+
		Manifest(externalSecrets, "ExternalSecret", "other", "spec: {secretStoreRef: {name: vault}}")+
		Manifest(externalSecrets, "SecretStore", "vault",
			"spec: {provider: {vault: {auth: {tokenSecretRef: {name: token, key: a}}}}}")+
		Manifest("bitnami.com/v1alpha1", "SealedSecret", "token")+
		Manifest(certManager, "Certificate", "cert", "spec: {secretName: tls, issuerRef: {kind: ClusterIssuer, name: ca}}")+
		"---\n{apiVersion: "+certManager+", kind: ClusterIssuer, metadata: {name: ca}}")
	for object := range strings.FieldsSeq("ExternalSecret/login SecretStore/vault SealedSecret/token Certificate/cert " +
		"ClusterIssuer/ca") {
		out.Has(object, SyncWave, "-10")
	}
	out.Has("ExternalSecret/other", SyncWave, "")
}

func TestWavesOutsideTheLevelsKeepTheirOrder(t *testing.T) {
	input := Deployment(atWave("b", "2000"), "volumes: [{name: v, persistentVolumeClaim: {claimName: a}}]", "") +
		Claim("a", "1Gi") +
		Deployment(atWave("c", "1000"), "", "") + Deployment(atWave("d", "-100"), "", "") +
		Deployment(atWave("e", "-200"), "", "")
	Render(t, input).Has("PersistentVolumeClaim/a", SyncWave, "2000")
	for _, layout := range []fn.Layout{fn.LayoutFlux, fn.LayoutCVO} {
		if got := components(t, input, layout); got != "e | d | c | a b" {
			t.Errorf("%s: %s", layout, got)
		}
	}
}

func TestAClaimThatNoPodMountsYetHoldsUpNothing(t *testing.T) {
	backup := Workload("backup", "type: CronJob", "runLevel: 40", `schedule: "0 3 * * *"`,
		"storage: {dumps: {mountPath: /d, size: 1Gi}}")
	reader := Workload("web", "volumes: {v: {persistentVolumeClaim: {claimName: backup-dumps}}}")
	for input, wave := range map[string]string{backup: "-10", backup + Workload("web"): "49", backup + reader: ""} {
		out := Render(t, input)
		out.Has("PersistentVolumeClaim/backup-dumps", SyncWave, wave)
		again := Render(t, out.Stream())
		again.Warns("")
		again.Has("PersistentVolumeClaim/backup-dumps", SyncWave, wave)
	}
}

func TestHooksUnderAppliersThatKnowNone(t *testing.T) {
	input := hook("uninstall", "pre-delete", "0") + hook("probe", "test", "0") +
		hook("second", "pre-install,pre-upgrade", "5") +
		hook("first", "pre-install", "-1") + hook("last", "post-install, pre-upgrade", "0") +
		Manifest("v1", "ServiceAccount", "sa") + Deployment("app", "", "")
	for _, layout := range []fn.Layout{fn.LayoutFlux, fn.LayoutCVO} {
		if got := components(t, input, layout); got != "first sa | second | app | last" {
			t.Errorf("%s: %s", layout, got)
		}
	}
	flat := Render(t, input)
	flat.Has("Job/uninstall", FluxSSA, "Ignore")
	flat.Has("Job/first", FluxSSA, "")
}

func TestAHookMayShareItsNameWithAnOrdinaryObject(t *testing.T) {
	account := func(annotations string) string {
		return Manifest("v1", "ServiceAccount", "sa, annotations: {"+annotations+"}")
	}
	out := Render(t, account("helm.sh/hook: pre-install")+account("a: ordinary"))
	out.Warns("one of the two is a hook")
	Equal(t, out.Names(), "ServiceAccount/sa", "ServiceAccount/sa")
	files, err := out.Files(fn.FileOptions{})
	if err != nil || len(files) != 2 || strings.Contains(string(files[0].Data), "hook") {
		t.Errorf("got %s, %v", files, err)
	}
	Refuses(t, account("helm.sh/hook: pre-install")+account("helm.sh/hook: pre-install"), fn.Options{}, "defined twice")
}

func TestAClaimThatACustomResourceNamesKeepsItsLevel(t *testing.T) {
	release := Manifest("helm.toolkit.fluxcd.io/v2", "HelmRelease", "r", "spec: {values: {existingClaim: c}}")
	Render(t, Claim("c", "1Gi")+release+atWave("late", "5")).Has("PersistentVolumeClaim/c", SyncWave, "")
}
