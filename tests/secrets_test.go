package tests

import (
	"encoding/base64"
	"strings"
	"testing"

	"render.gitops.dev/render/tests/fleet"
)

// passwords are awkward in different ways: long enough for a library to cut short, in need of quoting, and short.
var passwords = []string{"Zq7correctHorse9", `Zq7"a\b`, "Zq7"}

func mustNotLeak(t *testing.T, r result, password string) {
	t.Helper()
	encoded := strings.TrimRight(base64.StdEncoding.EncodeToString([]byte(password)), "=")
	if text := r.stdout + r.stderr; strings.Contains(text, "Zq7") || strings.Contains(text, encoded) {
		t.Errorf("%q is printed:\n%s", password, text)
	}
}

func TestKustomizeErrorsNeverPrintASecret(t *testing.T) {
	const secret = "apiVersion: v1, kind: Secret, metadata: {name: s}"
	inline := func(patch string) string { return "patches:\n- patch: |\n    " + patch + "\n" }
	const targeted = "  target: {kind: Secret}\n"
	const fromFile = "patches: [{path: patch.yaml}]"
	for name, c := range map[string]struct{ kustomization, patch string }{
		"a JSON patch with no target": {inline("- {op: add, path: /stringData/a, value: 'PASSWORD'}"), ""},
		"that in a file":              {fromFile, "- {op: add, path: /stringData/a, value: 'PASSWORD'}"},
		"a JSON patch that fails":     {inline("- {op: test, path: /stringData/a, value: 'PASSWORD'}") + targeted, ""},
		"a JSON patch with no op":     {inline("- {path: /stringData/a, value: 'PASSWORD'}") + targeted, ""},
		"the older JSON patch field": {
			"patchesJson6902: [{path: patch.yaml}]",
			"- {op: add, path: /a, value: 'PASSWORD'}",
		},
		"a patch with no kind":            {inline("{apiVersion: v1, metadata: {name: s}, stringData: {a: 'PASSWORD'}}"), ""},
		"a patch with a misspelt kind":    {inline("{apiVersion: v1, kind: secret, stringData: {a: 'PASSWORD'}}"), ""},
		"a patch with no name":            {inline("{apiVersion: v1, kind: Secret, stringData: {a: 'PASSWORD'}}"), ""},
		"a patch with a list for a map":   {inline("{" + secret + ", stringData: ['a=PASSWORD']}"), ""},
		"a patch with text for a map":     {inline("{" + secret + ", stringData: 'PASSWORD'}"), ""},
		"a patch that is only text":       {inline("'PASSWORD'"), ""},
		"the older merge patch field":     {"patchesStrategicMerge:\n- |\n  stringData: {a: 'PASSWORD'}\n", ""},
		"a literal under files":           {"secretGenerator: [{name: g, files: ['password=PASSWORD']}]", ""},
		"a literal under envs":            {"secretGenerator: [{name: g, envs: ['password=PASSWORD']}]", ""},
		"a literal under env":             {"secretGenerator: [{name: g, env: 'password=PASSWORD'}]", ""},
		"a patch under path":              {"patches:\n- path: |\n    stringData: {a: 'PASSWORD'}\n", ""},
		"a literal with no key":           {"secretGenerator: [{name: g, literals: ['PASSWORD']}]", ""},
		"a literal twice":                 {"secretGenerator: [{name: g, literals: ['a=PASSWORD', 'a=PASSWORD']}]", ""},
		"literals as a map":               {"secretGenerator: [{name: g, literals: [{a: 'PASSWORD'}]}]", ""},
		"a generator that meets a Secret": {"secretGenerator: [{name: s, literals: ['a=PASSWORD']}]", ""},
		"a resource with no name": {
			"components: []\nbases: [patch.yaml]",
			"{apiVersion: v1, kind: Secret, data: {a: 'PASSWORD'}}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, password := range passwords {
				dir := t.TempDir()
				check(t, fleet.Files{
					"kustomization.yaml": "resources: [secret.yaml]\n" + strings.ReplaceAll(c.kustomization, "PASSWORD", password),
					"patch.yaml":         strings.ReplaceAll(c.patch, "PASSWORD", password),
					"secret.yaml":        "{" + secret + ", stringData: {a: 'Zq7other'}}",
				}.Write(dir))
				mustNotLeak(t, exits(t, 2, dir, "render", "build", "."), password)
			}
		})
	}
}

func TestASecretsDataIsOneWhereverItStands(t *testing.T) {
	object := func(apiVersion, kind, body string) string {
		return "apiVersion: " + apiVersion + "\nkind: " + kind + "\nmetadata: {name: a}\n" + body + "\n"
	}
	const secret = "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {a: PASSWORD}}"
	fluxPatch := func(patch string) string {
		return object("kustomize.toolkit.fluxcd.io/v1", "Kustomization",
			"spec:\n  patches:\n  - target: {kind: Secret}\n    patch: |\n      "+patch)
	}
	template := func(value, parameters string) string {
		return object("template.openshift.io/v1", "Template",
			"objects: ["+strings.Replace(secret, "PASSWORD", value, 1)+"]\n"+parameters)
	}
	for name, manifest := range map[string]string{
		"a Route's key":       object("route.openshift.io/v1", "Route", "spec: {tls: {key: PASSWORD}}"),
		"text in a ConfigMap": object("v1", "ConfigMap", "data:\n  a: |\n    "+secret),
		"a script in a ConfigMap": object("v1", "ConfigMap",
			"data:\n  a: |\n    cat <<E\n    kind: Secret\n    stringData:\n      a: PASSWORD\n    E"),
		"a private key": object("v1", "ConfigMap",
			"data:\n  a: |\n    -----BEGIN PRIVATE KEY-----\n    PASSWORD"+strings.Repeat("A", 40)),
		"a Flux merge patch":       fluxPatch(secret),
		"a Flux JSON patch":        fluxPatch("- {op: add, path: /stringData/a, value: PASSWORD}"),
		"a Template's mixed value": template("'PASSWORD${SUFFIX}'", ""),
		"a Template's parameter":   template("'${A}'", "parameters: [{name: A, value: PASSWORD}]"),
		"a SealedSecret template":  object("bitnami.com/v1alpha1", "SealedSecret", "spec: {template: {data: {a: PASSWORD}}}"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			check(t, fleet.Files{
				"old.yaml": strings.Replace(manifest, "PASSWORD", "Zq7old", 1),
				"new.yaml": strings.Replace(manifest, "PASSWORD", "Zq7new", 1),
			}.Write(dir))
			mustNotLeak(t, exits(t, 2, dir, "render", "build", "old.yaml", "-o", "out"), "Zq7old")
			exits(t, 0, dir, "render", "build", "old.yaml", "-o", "out", "--allow-secrets")
			mustNotLeak(t, exits(t, 1, dir, "render", "check", "new.yaml", "-o", "out", "--allow-secrets"), "Zq7new")
			mustNotLeak(t, exits(t, 1, dir, "render", "diff", "old.yaml", "new.yaml", "--fail-on", "update"), "Zq7new")
		})
	}
	t.Run("a misspelt kind", func(t *testing.T) {
		dir := t.TempDir()
		check(t, fleet.Files{
			"old.yaml": object("v1", "Secrets", "stringData: {a: Zq7old}"),
			"new.yaml": object("v1", "Secrets", "stringData: {a: Zq7new}"),
		}.Write(dir))
		mustNotLeak(t, exits(t, 1, dir, "render", "diff", "old.yaml", "new.yaml", "--fail-on", "update"), "Zq7new")
	})
	t.Run("but a placeholder or a reference is none", func(t *testing.T) {
		dir := t.TempDir()
		check(t, fleet.Files{
			"in/a.yaml": template("'${A}'", "parameters: [{name: A, generate: expression}]"),
			"in/b.yaml": object("v1", "ConfigMap", "data: {a: 'ref: {kind: Secret, name: s}'}"),
			"in/c.yaml": fluxPatch("- {op: add, path: /metadata/labels/a, value: b}"),
		}.Write(dir))
		exits(t, 0, dir, "render", "build", "in", "-o", "out")
	})
}
