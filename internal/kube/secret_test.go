package kube_test

import (
	"strings"
	"testing"

	. "render.gitops.dev/render/internal/rendertest"
	"render.gitops.dev/render/pkg/fn"
)

func TestASOPSDocumentStaysUntouched(t *testing.T) {
	doc := "kind: Secret\nstringData:\n  z: ENC[AES256_GCM,data:eg==,type:str]\n" +
		"  a: ENC[AES256_GCM,data:YQ==,type:str]\napiVersion: v1\nmetadata:\n  namespace: shop\n  name: s\nsops:\n" +
		"  mac: ENC[m]\n  age: []\n"
	r := Render(t, doc+Workload("a", "envFrom: [{secretRef: {name: s}}]"))
	if !strings.Contains(r.Stream(), "---\n"+doc+"---\n") {
		t.Errorf("got:\n%s", r.Stream())
	}
	r.FileNames(fn.FileOptions{})
}

func TestPlainSecretsStayOutOfFilesAndErrors(t *testing.T) {
	r := Render(t, Manifest("v1", "Secret", "s", "stringData: {a: hunter2}"))
	for _, input := range []string{
		r.Stream(), Manifest("v1", "Secret", "s", "stringdata: {a: hunter2}"),
		Manifest("template.openshift.io/v1", "Template", "t",
			"objects: [{apiVersion: v1, kind: Secret, stringData: {a: hunter2}}]"),
	} {
		if _, err := Render(t, input).Files(fn.FileOptions{}); err == nil ||
			!strings.Contains(err.Error(), "--allow-secrets") {
			t.Errorf("got %v for:\n%s", err, input)
		}
	}
	r.FileNames(fn.FileOptions{AllowSecrets: true})
	Render(t, Manifest("template.openshift.io/v1", "Template", "t",
		`objects: [{apiVersion: v1, kind: Secret, stringData: {a: "${A}"}}]`)).FileNames(fn.FileOptions{})
	const contentHash = "metadata.annotations[render.gitops.dev/content-hash]"
	Render(t, Manifest("v1", "Secret", "s", "stringData: {a: other}")).Has("Secret/s", contentHash,
		r.At("Secret/s", contentHash))
	for _, body := range []string{
		"data: {a: hunter2}", "data: {a: [hunter2]}", "stringData: hunter2", "stringData: {a:hunter2}",
		"stringData: {a: *hunter2}", "stringData: {a: !hunter2 }", "stringData: {a: \"hunter2}",
	} {
		if got := Refusal(t, Manifest("v1", "Secret", "s", body), fn.Options{}); strings.Contains(strings.Join(got, ""),
			"hunter2") {
			t.Errorf("leaked: %s", got)
		}
	}
}
