package kube_test

import (
	"strings"
	"testing"
	"unicode/utf16"

	. "render.gitops.dev/render/internal/rendertest"
	"render.gitops.dev/render/pkg/fn"
)

func TestSlipsThatHelmLetsPassAreWarnings(t *testing.T) {
	alert := Manifest("example.com/v1", "Alert", "a, labels: {app: a, app: a}", "spec:", "  matchType: !=")
	out := Render(t, alert)
	out.Warns("duplicate key")
	out.Warns("unknown YAML tag")
	out.Has("Alert/a", "spec", `{"matchType":""}`)
	out.Has("Alert/a", "metadata.labels", `{"app":"a"}`)
	Refuses(t, Manifest("v1", "ConfigMap", "c", "data: {a: one, a: two}"), fn.Options{}, "duplicate key")
	Refuses(t, Workload("a", "env: {A: a, A: a}"), fn.Options{}, "duplicate key")
	Refuses(t, Manifest("v1", "Secret", "s", "stringData:", "  a: !secret"), fn.Options{}, "unknown YAML tag")
}

func TestAKeyWithNoValueIsEmptyText(t *testing.T) {
	out := Render(t, Manifest("v1", "ConfigMap", "c, annotations: {owner: }, labels: {tier: }", "data: {a: }"))
	if strings.Contains(out.Stream(), "null") || strings.Count(out.Stream(), `: ""`) != 3 {
		t.Errorf("got:\n%s", out.Stream())
	}
}

func TestEveryFormOfInputGivesTheCleanFilesResult(t *testing.T) {
	clean := "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n  labels: {team: web}\ndata:\n  team: web\n" +
		"  text: |\n    é😀/\n    two\n"
	object := `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a", "labels": {"team": "web"}}, ` +
		`"data": {"team": "web", "text": "é\ud83d\ude00\/\ntwo\n"}}`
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
		"a typed list": `{"apiVersion": "v1", "kind": "ConfigMapList", "metadata": {}, "items": [` +
			strings.Replace(object, `"apiVersion": "v1", "kind": "ConfigMap", `, "", 1) + `]}`,
		"anchors and merges": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, labels: &team {team: web}}\n" +
			"data: {<<: [*team, {team: loses, text: loses}], text: \"é😀/\\ntwo\\n\"}\n",
	} {
		if got, want := Render(t, input).Stream(), Render(t, clean).Stream(); got != want {
			t.Errorf("%s:\n%s\nwant:\n%s", name, got, want)
		}
	}
}
