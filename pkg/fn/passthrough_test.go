package fn_test

import (
	"strings"
	"testing"
	"unicode/utf16"

	"render.gitops.dev/render/pkg/fn"
)

func TestEveryFormOfInputGivesTheCleanFilesResult(t *testing.T) {
	clean := "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n  labels: {team: web}\ndata:\n  team: web\n  text: |\n    é😀/\n    two\n"
	object := `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a", "labels": {"team": "web"}}, "data": {"team": "web", "text": "é\ud83d\ude00\/\ntwo\n"}}`
	wide := func(high int) string {
		var data []byte
		for _, unit := range utf16.Encode([]rune("\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"))) {
			data = append(data, byte(unit>>(8*(1-high))), byte(unit>>(8*high)))
		}
		return string(data)
	}
	for name, input := range map[string]string{
		"CRLF":              strings.ReplaceAll("---\n"+clean, "\n", "\r\n"),
		"a BOM":             "\ufeff" + clean,
		"UTF-16 LE":         wide(1),
		"UTF-16 BE":         wide(0),
		"empty documents":   "# Source: a\n---\n---\n{}\n--- # comment\n" + clean + "...\n---\nnull\n",
		"a directive":       "%YAML 1.1\n---\n" + clean,
		"JSON with tabs":    strings.ReplaceAll(object, ", ", ",\n\t"),
		"a JSON array":      "[" + object + "]",
		"JSON back to back": "{}\n" + object,
		"a List":            `{"apiVersion": "v1", "kind": "List", "items": [` + object + `]}`,
		"a typed list":      `{"apiVersion": "v1", "kind": "ConfigMapList", "metadata": {}, "items": [` + strings.Replace(object, `"apiVersion": "v1", "kind": "ConfigMap", `, "", 1) + `]}`,
		"anchors and merges": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, labels: &team {team: web}}\n" +
			"data: {<<: [*team, {team: loses, text: loses}], text: \"é😀/\\ntwo\\n\"}\n",
	} {
		if got, want := render(t, input).stream(), render(t, clean).stream(); got != want {
			t.Errorf("%s:\n%s\nwant:\n%s", name, got, want)
		}
	}
}

func TestHooksJobsAndStubsKeepTheirBehaviour(t *testing.T) {
	job := func(metadata string) string {
		return manifest("batch/v1", "Job", metadata, "spec: {ttlSecondsAfterFinished: 5, template: {spec: {restartPolicy: Never, containers: [{name: a, image: a, envFrom: [{configMapRef: {name: c}}]}]}}}")
	}
	r := render(t, job("plain")+job("helm, annotations: {helm.sh/hook: pre-install}")+
		job(`argo, annotations: {argocd.argoproj.io/hook: PreSync, render.gitops.dev/run-level: "30"}`)+manifest("v1", "ConfigMap", "c")+
		manifest("apps/v1", "Deployment", `stub, annotations: {release.openshift.io/delete: "true"}`)+
		strings.Repeat(strings.Replace(job("x, annotations: {argocd.argoproj.io/hook: Sync}"), "name: x", "generateName: run-", 1), 2))
	r.has("Job/plain", configHash, "")
	r.has("Job/plain", syncOptions, "PruneLast=true")
	for _, name := range []string{"Job/helm", "Job/argo", "Deployment/stub"} {
		r.has(name, syncOptions, "")
		r.has(name, syncWave, "")
	}
	if _, err := r.Files(fn.FileOptions{}); err == nil || !strings.Contains(err.Error(), "generateName") {
		t.Errorf("a nameless object in a directory: %v", err)
	}
}

func TestASOPSDocumentStaysUntouched(t *testing.T) {
	doc := "kind: Secret\nstringData:\n  z: ENC[AES256_GCM,data:eg==,type:str]\n  a: ENC[AES256_GCM,data:YQ==,type:str]\napiVersion: v1\nmetadata:\n  namespace: shop\n  name: s\nsops:\n  mac: ENC[m]\n  age: []\n"
	r := render(t, doc+workload("a", "envFrom: [{secretRef: {name: s}}]"))
	if !strings.Contains(r.stream(), "---\n"+doc+"---\n") {
		t.Errorf("got:\n%s", r.stream())
	}
	r.files(fn.FileOptions{})
}

func TestPlainSecretsStayOutOfFilesAndErrors(t *testing.T) {
	r := render(t, manifest("v1", "Secret", "s", "stringData: {a: hunter2}"))
	for _, input := range []string{
		r.stream(), manifest("v1", "Secret", "s", "stringdata: {a: hunter2}"),
		manifest("template.openshift.io/v1", "Template", "t", "objects: [{apiVersion: v1, kind: Secret, stringData: {a: hunter2}}]"),
	} {
		if _, err := render(t, input).Files(fn.FileOptions{}); err == nil || !strings.Contains(err.Error(), "--allow-secrets") {
			t.Errorf("got %v for:\n%s", err, input)
		}
	}
	r.files(fn.FileOptions{AllowSecrets: true})
	render(t, manifest("template.openshift.io/v1", "Template", "t", `objects: [{apiVersion: v1, kind: Secret, stringData: {a: "${A}"}}]`)).files(fn.FileOptions{})
	const contentHash = "metadata.annotations[render.gitops.dev/content-hash]"
	render(t, manifest("v1", "Secret", "s", "stringData: {a: other}")).has("Secret/s", contentHash, r.at("Secret/s", contentHash))
	for _, body := range []string{"data: {a: hunter2}", "data: {a: [hunter2]}", "stringData: hunter2", "stringData: {a:hunter2}", "stringData: {a: *hunter2}", "stringData: {a: !hunter2 }", "stringData: {a: \"hunter2}"} {
		if got := refusal(t, manifest("v1", "Secret", "s", body), fn.Options{}); strings.Contains(strings.Join(got, ""), "hunter2") {
			t.Errorf("leaked: %s", got)
		}
	}
}

func TestCopiesMustBeForDifferentClusters(t *testing.T) {
	twin := func(annotations string) string {
		return manifest("v1", "ConfigMap", "a, annotations: {"+annotations+"}")
	}
	const one, other = `include.release.openshift.io/one: "true"`, `include.release.openshift.io/other: "true"`
	refuses(t, twin("")+twin(""), fn.Options{}, "in.yaml:7: ConfigMap shop/a: defined twice, also at in.yaml:2")
	refuses(t, twin(one)+twin(one+", "+other), fn.Options{}, "defined twice")
	refuses(t, twin(one)+twin(one+", release.openshift.io/feature-set: A"), fn.Options{}, "defined twice")
	refuses(t, workload("a")+manifest("v1", "ServiceAccount", "a"), fn.Options{}, "defined twice")
	for _, input := range []string{twin(one) + twin(other), twin("release.openshift.io/feature-set: Default") + twin(`release.openshift.io/feature-set: "OKD,CustomNoUpgrade"`),
		twin("release.openshift.io/feature-gate: X") + twin("release.openshift.io/feature-gate: -X")} {
		if _, err := render(t, input).Files(fn.FileOptions{}); err == nil || !strings.Contains(err.Error(), "a flat directory cannot hold") {
			t.Errorf("got %v", err)
		}
		if files := renderWith(t, input, fn.Options{Layout: fn.LayoutCVO}).files(fn.FileOptions{}); len(files) != 3 {
			t.Errorf("the copies need a file each: %v", files)
		}
	}
}

func TestOtherPeoplesManifestsGetWarningsWhereOursGetErrors(t *testing.T) {
	r := render(t, deployment("d", "futureField: 1", "")+manifest("policy/v1", "PodDisruptionBudget", "d", "spec: {minAvailable: 1, selector: {matchLabels: {a: b}}}"))
	r.warns("spec.template.spec.futureField: unknown field")
	r.warns("blocks every node drain")
	r.has("Deployment/d", podSpec+".futureField", "1")
	refuses(t, deployment("d", "", "ports: [{containerPort: 70000}]"), fn.Options{}, "must be between 1 and 65535")
	refuses(t, manifest("policy/v1beta1", "PodDisruptionBudget", "d"), fn.Options{}, "use policy/v1")
	refuses(t, manifest("apps/v1", "Deploymnet", "d"), fn.Options{}, "did you mean Deployment?")
	refuses(t, strings.Replace(workload("a"), "gitops.dev", "gitops.io", 1), fn.Options{}, "must be render.gitops.dev/v1alpha1")
	render(t, manifest("serving.knative.dev/v1", "Service", "k")+manifest("carto.run/v1alpha1", "Workload", "c")+manifest("example.com/v1", "AllowList", "l")).warns("")
}

func TestValidationCanBeWaivedUnlessSomethingIsArmed(t *testing.T) {
	service := manifest("v1", "Service", `s, annotations: {render.gitops.dev/validate: "false"}`, "spec: {type: NodePort, ports: [{port: 80, nodePort: 80}]}")
	r := renderWith(t, service+db("10Gi"), fn.Options{Record: true})
	r.warns("must be between 30000 and 32767")
	refuses(t, service+db("20Gi"), fn.Options{Lock: r.Lock()}, "ignored while a StatefulSet is armed")
}

func TestAWorkloadPipedFromKustomizeMayNotNameARenamedGenerator(t *testing.T) {
	user := workload("dev-a", "envFrom: [{configMapRef: {name: settings}}]")
	refuses(t, user+manifest("v1", "ConfigMap", "dev-settings-5h8k2m9bcd"), fn.Options{}, "which kustomize has renamed")
	render(t, user+manifest("v1", "ConfigMap", "other-settings-5h8k2m9bcd")).warns("")
}
