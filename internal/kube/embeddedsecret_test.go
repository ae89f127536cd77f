package kube_test

import (
	"strconv"
	"strings"
	"testing"

	"render.gitops.dev/render/internal/kube"
	. "render.gitops.dev/render/internal/rendertest"
)

func TestSecretsInsideOtherObjectsAreFound(t *testing.T) {
	const secret = `{"apiVersion": "v1", "kind": "Secret", "stringData": {"a": "hunter2"}}`
	inConfigMap := func(text string) string {
		return `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "c"}, "data": {"a": ` +
			strconv.Quote(text) + "}}"
	}
	patch := func(field string) string {
		return Manifest("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "k",
			`spec: {patches: [{target: {name: s}, patch: '[{op: add, path: /`+field+`/a, value: hunter2}]'}]}`)
	}
	key := "-----BEGIN " + "PRIVATE KEY-----" + `\n` + strings.Repeat("A", 64)
	cases := map[string]struct {
		input   string
		isPlain bool
	}{
		"a Secret as text":        {inConfigMap(secret), true},
		"text inside text":        {inConfigMap("kind: ConfigMap\ndata:\n  a: |\n    " + secret), true},
		"a script around JSON":    {inConfigMap("kubectl apply -f - <<EOF\n" + secret + "\nEOF"), true},
		"a key inside JSON":       {inConfigMap(`{"private_key": "` + key + `"}`), true},
		"a patch of any kind":     {patch("stringData"), true},
		"perhaps a ConfigMap's":   {patch("data"), false},
		"a reference to a Secret": {inConfigMap("kind: Secret\nname: s"), false},
		"nothing but a variable":  {inConfigMap(strings.Replace(secret, "hunter2", "${A}", 1)), false},
	}
	for name, c := range cases {
		objects, problems := kube.Parse("in.yaml", []byte(c.input))
		if problems != nil {
			t.Fatal(problems)
		}
		if objects[0].HasPlainSecret() != c.isPlain {
			t.Errorf("%s: want %t", name, c.isPlain)
		}
	}
}
