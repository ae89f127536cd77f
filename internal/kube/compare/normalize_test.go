package compare_test

import (
	"strings"
	"testing"

	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/kube/compare"
	. "render.gitops.dev/render/internal/rendertest"
	"render.gitops.dev/render/internal/yamltree"
)

func TestOnlyWhatTheServerSeesIsAChange(t *testing.T) {
	cases := []struct{ before, after, want string }{
		{"", "podManagementPolicy: OrderedReady", ""},
		{"", "podManagementPolicy: Parallel", "podManagementPolicy (none) -> Parallel"},
		{"", `serviceName: ""`, ""},
		{"", "volumeClaimTemplates: []", ""},
		{"", "minReadySeconds: 0", ""},
		{"", "replicas: 0", "replicas (none) -> 0"},
		{claim("volumeMode: Filesystem"), claim(""), ""},
		{claim(""), claim("storageClassName: null"), ""},
		{claim(""), claim(`storageClassName: ""`), `volumeClaimTemplates[data] storageClassName (none) -> ""`},
		{sized("1Gi"), sized("1024Mi"), ""},
		{sized("1Gi"), sized("1G"), "volumeClaimTemplates[data] storage 1Gi -> 1G"},
	}
	for _, c := range cases {
		var got []string
		for _, change := range yamltree.Compare("spec", normalSpec(t, c.before), normalSpec(t, c.after)) {
			got = append(got, compare.Summary(change))
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%q to %q: got %q, want %q", c.before, c.after, got, c.want)
		}
	}
}

func claim(spec string) string {
	return "volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], " + spec + "}}]"
}

func sized(size string) string { return claim("resources: {requests: {storage: " + size + "}}") }

func normalSpec(t *testing.T, fields string) *yamltree.Node {
	text := Manifest("apps/v1", "StatefulSet", "db", "spec: {selector: {matchLabels: {a: b}}, "+fields+"}")
	objects, problems := kube.Parse("in.yaml", []byte(text))
	if problems != nil {
		t.Fatal(problems)
	}
	return compare.NormalForm(objects[0]).Get("spec")
}
