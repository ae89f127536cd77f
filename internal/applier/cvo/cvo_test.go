package cvo_test

import (
	"strings"
	"testing"

	. "render.gitops.dev/render/internal/rendertest"
	"render.gitops.dev/render/pkg/fn"
)

func TestTheCVOLayout(t *testing.T) {
	cvo := fn.Options{Layout: fn.LayoutCVO, Record: true}
	r := RenderWith(t, Database("10Gi", "runLevel: 20")+Workload("op", "operator: {clusterOperator: op}",
		"release: {profiles: [hypershift], capabilities: [A, B], featureSets: [OKD]}"), cvo)
	if text := r.Stream(); strings.Contains(text, "argoproj") || strings.Contains(text, "fluxcd") {
		t.Errorf("applier annotations remain:\n%s", text)
	}
	r.Has("StatefulSet/db", "metadata.annotations[include.release.openshift.io/self-managed-high-availability]", "true")
	r.Has("ClusterOperator/op", "metadata.annotations[include.release.openshift.io/self-managed-high-availability]", "")
	r.Has("ClusterOperator/op", "metadata.annotations[capability.openshift.io/name]", "A+B")
	r.Has("ClusterOperator/op", "status.versions[0].version", "0.0.1-snapshot")
	cvo.Lock = r.Lock()
	Refuses(t, Database("20Gi"), cvo, "which the CVO cannot do")
}

func TestCopiesMustBeForDifferentClusters(t *testing.T) {
	twin := func(annotations string) string {
		return Manifest("v1", "ConfigMap", "a, annotations: {"+annotations+"}")
	}
	const one, other = `include.release.openshift.io/one: "true"`, `include.release.openshift.io/other: "true"`
	Refuses(t, twin("")+twin(""), fn.Options{}, "in.yaml:7: ConfigMap shop/a: defined twice, also at in.yaml:2")
	Refuses(t, twin(one)+twin(one+", "+other), fn.Options{}, "defined twice")
	Refuses(t, twin(one)+twin(one+", release.openshift.io/feature-set: A"), fn.Options{}, "defined twice")
	Refuses(t, Workload("a")+Manifest("v1", "ServiceAccount", "a"), fn.Options{}, "defined twice")
	for _, input := range []string{twin(one) + twin(other),
		twin("release.openshift.io/feature-set: Default") + twin(`release.openshift.io/feature-set: "OKD,CustomNoUpgrade"`),
		twin("release.openshift.io/feature-gate: X") + twin("release.openshift.io/feature-gate: -X")} {
		if _, err := Render(t, input).Files(fn.FileOptions{}); err == nil ||
			!strings.Contains(err.Error(), "a flat directory cannot hold") {
			t.Errorf("got %v", err)
		}
		if files := RenderWith(t, input, fn.Options{Layout: fn.LayoutCVO}).FileNames(fn.FileOptions{}); len(files) != 3 {
			t.Errorf("the copies need a file each: %v", files)
		}
	}
}

func TestAPayloadIsOneThatOcAndTheCVOTake(t *testing.T) {
	cvo := fn.Options{Layout: fn.LayoutCVO}
	files, err := RenderWith(t, Workload("a", "operator: {}")+Workload("b", "operator: {}"), cvo).Files(fn.FileOptions{})
	if err != nil || strings.Count(string(files[len(files)-1].Data), "example.com/a:1") != 1 {
		t.Errorf("one image must have one name: %s, %v", files, err)
	}
	cvo.Images = map[string]string{"a": "same", "b": "same"}
	Refuses(t, Workload("a", "imageFrom: a")+Workload("b", "imageFrom: b"), cvo, "could not tell them apart")
	cvo.Images = nil
	Refuses(t, Manifest("v1", "ConfigMap", "c, annotations: {release.openshift.io/feature-set: TechPreview}"), cvo,
		"knows no feature set")
	Equal(t, RenderWith(t, Workload("migrate", "type: Job"), cvo).Names(), "ServiceAccount/migrate",
		"Job/migrate-0.0.1-snapshot")
}
