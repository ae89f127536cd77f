package fn_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/kustomize/kyaml/fn/framework"
	"sigs.k8s.io/kustomize/kyaml/kio"

	. "render.gitops.dev/render/internal/rendertest"
	"render.gitops.dev/render/pkg/fn"
)

func TestAResultOutlivesALaterRenderOfItsInput(t *testing.T) {
	in := fn.Parse("in.yaml", []byte(ChartStatefulSet("2Gi", "")))
	first, err := fn.Render(in, fn.Options{})
	if err != nil {
		t.Fatal(err)
	}
	before := Rendered{T: t, Result: first}.Everything()
	second, err := fn.Render(in, fn.Options{Lock: NewRepo(t, ChartStatefulSet("1Gi", "")).Lock})
	if err != nil || !slices.ContainsFunc(second.Objects, (*fn.Object).IsArmed) {
		t.Fatalf("the second render is not armed: %v", err)
	}
	first.Unstructured()[0].SetName("other")
	after := Rendered{T: t, Result: first}.Everything()
	if after != before {
		t.Errorf("the first result is now:\n%s", after)
	}
}

func TestUnstructuredComesBackTheSame(t *testing.T) {
	first := Render(t, Database("1Gi", "config: {A: 1.10, B: on}"))
	objects := first.Unstructured()
	replicas, _, err := unstructured.NestedInt64(objects[len(objects)-1].DeepCopy().Object, "spec", "replicas")
	if err != nil || replicas != 2 {
		t.Errorf("replicas is %d (%v)", replicas, err)
	}
	second, err := fn.Render(fn.FromObjects("objects", objects...), fn.Options{})
	if err != nil {
		t.Fatal(err)
	}
	again := Rendered{T: t, Result: second}.Stream()
	if again != first.Stream() {
		t.Errorf("got:\n%s", again)
	}
}

func TestProblemsHaveCodes(t *testing.T) {
	cases := []struct {
		input string
		opts  fn.Options
		code  string
	}{
		{Workload("a", "replicsa: 2"), fn.Options{}, "unknown-field"},
		{Workload("a") + Workload("a"), fn.Options{}, "duplicate"},
		{Workload("a"), fn.Options{Lock: []byte("{")}, "bad-lock"},
		{Workload("a"), fn.Options{Layout: "helm"}, "bad-config"},
		{"a: [", fn.Options{}, "unreadable"},
	}
	for _, c := range cases {
		_, err := fn.Render(fn.Parse("in.yaml", []byte(c.input)), c.opts)
		problems, _ := errors.AsType[fn.Problems](err)
		if len(problems) == 0 || problems[0].Code != c.code {
			t.Errorf("got %#v, want the code %s", err, c.code)
		}
	}
}

func TestTheProcessorRunsInKyamlsFramework(t *testing.T) {
	run := func(config string) (string, error) {
		var out bytes.Buffer
		err := framework.Execute(fn.Processor{}, &kio.ByteReadWriter{
			Reader:             strings.NewReader(config),
			Writer:             &out,
			WrappingKind:       kio.ResourceListKind,
			WrappingAPIVersion: kio.ResourceListAPIVersion,
		})
		return out.String(), err
	}
	out, err := run(Database("1Gi") + Manifest("v1", "ConfigMap", "c", "data:", "  a: b # why"))
	for _, want := range []string{"kind: StatefulSet", "a: b # why", "code: no-lock-entry"} {
		if err != nil || !strings.Contains(out, want) {
			t.Errorf("no %q (%v) in:\n%s", want, err, out)
		}
	}
	out, err = run(Workload("a", "replicsa: 2"))
	if err == nil || !strings.Contains(out, "kind: Workload") || !strings.Contains(out, "severity: error") {
		t.Errorf("got %v and:\n%s", err, out)
	}
}
