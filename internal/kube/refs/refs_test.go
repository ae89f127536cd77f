package refs_test

import (
	"slices"
	"strings"
	"testing"

	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/kube/refs"
	. "render.gitops.dev/render/internal/rendertest"
	"render.gitops.dev/render/pkg/fn"
)

func TestAWorkloadPipedFromKustomizeMayNotNameARenamedGenerator(t *testing.T) {
	user := Workload("dev-a", "envFrom: [{configMapRef: {name: settings}}]")
	Refuses(t, user+Manifest("v1", "ConfigMap", "dev-settings-5h8k2m9bcd"), fn.Options{}, "which kustomize has renamed")
	Render(t, user+Manifest("v1", "ConfigMap", "other-settings-5h8k2m9bcd")).Warns("")
}

func parse(t *testing.T, text string) []*kube.Object {
	objects, problems := kube.Parse("in.yaml", []byte(text))
	if problems != nil {
		t.Fatal(problems)
	}
	return objects
}

func TestWhatAnObjectRefersTo(t *testing.T) {
	binding := func(role, subject string) string {
		return Manifest("rbac.authorization.k8s.io/v1", "RoleBinding", "b",
			"roleRef: {name: r, kind: "+role+"}", "subjects: [{kind: ServiceAccount, name: a, "+subject+"}]")
	}
	cases := []struct{ input, want string }{
		{Deployment("d", "", ""), ""},
		{Deployment("d", "serviceAccountName: a", ""), "ServiceAccount shop/a"},
		{Deployment("d", "priorityClassName: p", ""), "PriorityClass p"},
		{Deployment("d", "", "envFrom: [{secretRef: {name: s}}]"), "Secret shop/s"},
		{binding("Role", ""), "Role shop/r, ServiceAccount shop/a"},
		{binding("ClusterRole", "namespace: other"), "ClusterRole r, ServiceAccount other/a"},
	}
	for _, c := range cases {
		var got []string
		for _, ref := range refs.Of(parse(t, c.input)[0]) {
			got = append(got, ref.Target.String())
		}
		slices.Sort(got)
		if strings.Join(got, ", ") != c.want {
			t.Errorf("got %q, want %q for:\n%s", got, c.want, c.input)
		}
	}
}

func TestWhichKeysAPodReads(t *testing.T) {
	const volume = "volumes: [{name: v, configMap: {name: c}}]"
	const keyB = "env: [{name: B, valueFrom: {configMapKeyRef: {name: c, key: b}}}]"
	mount := func(subPath string) string {
		return "volumeMounts: [{name: v, mountPath: /v, subPath: " + subPath + "}]"
	}
	cases := []struct {
		pod, container string
		// keys is nil for all of them.
		keys []string
	}{
		{"", keyB, []string{"b"}},
		{volume, mount("a"), []string{"a"}},
		{volume, mount("a") + ", " + keyB, []string{"a", "b"}},
		{volume, mount("..data/a"), nil},
		{volume, mount(`""`) + ", " + keyB, nil},
		{"initContainers: [{name: i, " + keyB + "}]", "envFrom: [{configMapRef: {name: c}}]", nil},
		{"initContainers: [{name: i, envFrom: [{configMapRef: {name: c}}]}]", keyB, nil},
	}
	for _, c := range cases {
		objects := parse(t, Deployment("d", c.pod, c.container)+Manifest("v1", "ConfigMap", "c"))
		inputs := refs.NewGraph(objects).Inputs(objects[0])
		if len(inputs) != 1 || !slices.Equal(inputs[0].Keys, c.keys) {
			t.Errorf("%s, %s: got %v, want the keys %q", c.pod, c.container, inputs, c.keys)
		}
	}
}
