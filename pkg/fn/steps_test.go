package fn_test

import (
	"path"
	"slices"
	"strings"
	"testing"

	"render.gitops.dev/render/pkg/fn"
)

func atWave(name, wave string) string {
	return name + `, annotations: {argocd.argoproj.io/sync-wave: "` + wave + `"}`
}

// hook returns a Job that runs under the account sa.
func hook(name, events, weight string) string {
	metadata := name + `, annotations: {helm.sh/hook: "` + events + `", helm.sh/hook-weight: "` + weight + `"}`
	return manifest("batch/v1", "Job", metadata,
		"spec: {template: {spec: {serviceAccountName: sa, restartPolicy: Never, containers: [{name: a, image: a}]}}}")
}

// components lists the component of each file of a Flux or CVO directory, in the order of applying, with | between levels.
func components(t *testing.T, input string, layout fn.Layout) string {
	var list []string
	last := ""
	for _, name := range renderWith(t, input, fn.Options{Layout: layout}).files(fn.FileOptions{}) {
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
	token := manifest("v1", "Secret", "token, annotations: {kubernetes.io/service-account.name: robot}", "type: kubernetes.io/service-account-token")
	user := deployment(atWave("web", "1"), "serviceAccountName: robot", "")
	render(t, manifest("v1", "ServiceAccount", "robot")+token+user).has("ServiceAccount/robot", syncWave, "")
	render(t, workload("robot", "runLevel: 70")+token).has("ServiceAccount/robot", syncWave, "")
}

func TestWhatMakesASecretFollowsItsUser(t *testing.T) {
	const externalSecrets, certManager = "external-secrets.io/v1", "cert-manager.io/v1"
	out := render(t, workload("migrate", "type: Job", "runLevel: 40", "envFrom: [{secretRef: {name: login}}, {secretRef: {name: tls}}]")+
		manifest(externalSecrets, "ExternalSecret", "login", "spec: {secretStoreRef: {name: vault}}")+
		manifest(externalSecrets, "ExternalSecret", "other", "spec: {secretStoreRef: {name: vault}}")+
		manifest(externalSecrets, "SecretStore", "vault", "spec: {provider: {vault: {auth: {tokenSecretRef: {name: token, key: a}}}}}")+
		manifest("bitnami.com/v1alpha1", "SealedSecret", "token")+
		manifest(certManager, "Certificate", "cert", "spec: {secretName: tls, issuerRef: {kind: ClusterIssuer, name: ca}}")+
		"---\n{apiVersion: "+certManager+", kind: ClusterIssuer, metadata: {name: ca}}")
	for object := range strings.FieldsSeq("ExternalSecret/login SecretStore/vault SealedSecret/token Certificate/cert ClusterIssuer/ca") {
		out.has(object, syncWave, "-10")
	}
	out.has("ExternalSecret/other", syncWave, "")
}

func TestWavesOutsideTheLevelsKeepTheirOrder(t *testing.T) {
	input := deployment(atWave("b", "2000"), "volumes: [{name: v, persistentVolumeClaim: {claimName: a}}]", "") + claim("a", "1Gi") +
		deployment(atWave("c", "1000"), "", "") + deployment(atWave("d", "-100"), "", "") + deployment(atWave("e", "-200"), "", "")
	render(t, input).has("PersistentVolumeClaim/a", syncWave, "2000")
	for _, layout := range []fn.Layout{fn.LayoutFlux, fn.LayoutCVO} {
		if got := components(t, input, layout); got != "e | d | c | a b" {
			t.Errorf("%s: %s", layout, got)
		}
	}
}

func TestAClaimThatNoPodMountsYetHoldsUpNothing(t *testing.T) {
	backup := workload("backup", "type: CronJob", "runLevel: 40", `schedule: "0 3 * * *"`, "storage: {dumps: {mountPath: /d, size: 1Gi}}")
	reader := workload("web", "volumes: {v: {persistentVolumeClaim: {claimName: backup-dumps}}}")
	for input, wave := range map[string]string{backup: "-10", backup + workload("web"): "49", backup + reader: ""} {
		out := render(t, input)
		out.has("PersistentVolumeClaim/backup-dumps", syncWave, wave)
		again := render(t, out.stream())
		again.warns("")
		again.has("PersistentVolumeClaim/backup-dumps", syncWave, wave)
	}
}

func TestHooksUnderAppliersThatKnowNone(t *testing.T) {
	input := hook("uninstall", "pre-delete", "0") + hook("probe", "test", "0") + hook("second", "pre-install,pre-upgrade", "5") +
		hook("first", "pre-install", "-1") + hook("last", "post-install, pre-upgrade", "0") +
		manifest("v1", "ServiceAccount", "sa") + deployment("app", "", "")
	for _, layout := range []fn.Layout{fn.LayoutFlux, fn.LayoutCVO} {
		if got := components(t, input, layout); got != "first sa | second | app | last" {
			t.Errorf("%s: %s", layout, got)
		}
	}
	flat := render(t, input)
	flat.has("Job/uninstall", fluxSSA, "Ignore")
	flat.has("Job/first", fluxSSA, "")
}

func TestAHookMayShareItsNameWithAnOrdinaryObject(t *testing.T) {
	account := func(annotations string) string {
		return manifest("v1", "ServiceAccount", "sa, annotations: {"+annotations+"}")
	}
	out := render(t, account("helm.sh/hook: pre-install")+account("a: ordinary"))
	out.warns("one of the two is a hook")
	equal(t, out.names(), "ServiceAccount/sa", "ServiceAccount/sa")
	files, err := out.Files(fn.FileOptions{})
	if err != nil || len(files) != 2 || strings.Contains(string(files[0].Data), "hook") {
		t.Errorf("got %s, %v", files, err)
	}
	refuses(t, account("helm.sh/hook: pre-install")+account("helm.sh/hook: pre-install"), fn.Options{}, "defined twice")
}

func TestAPayloadIsOneThatOcAndTheCVOTake(t *testing.T) {
	cvo := fn.Options{Layout: fn.LayoutCVO}
	files, err := renderWith(t, workload("a", "operator: {}")+workload("b", "operator: {}"), cvo).Files(fn.FileOptions{})
	if err != nil || strings.Count(string(files[len(files)-1].Data), "example.com/a:1") != 1 {
		t.Errorf("one image must have one name: %s, %v", files, err)
	}
	cvo.Images = map[string]string{"a": "same", "b": "same"}
	refuses(t, workload("a", "imageFrom: a")+workload("b", "imageFrom: b"), cvo, "could not tell them apart")
	cvo.Images = nil
	refuses(t, manifest("v1", "ConfigMap", "c, annotations: {release.openshift.io/feature-set: TechPreview}"), cvo, "knows no feature set")
	equal(t, renderWith(t, workload("migrate", "type: Job"), cvo).names(), "ServiceAccount/migrate", "Job/migrate-0.0.1-snapshot")
}
