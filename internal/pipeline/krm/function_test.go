package krm_test

import (
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/fn/framework"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"render.gitops.dev/render/internal/pipeline"
	"render.gitops.dev/render/internal/pipeline/krm"
	"render.gitops.dev/render/internal/source/kustomize/overlay"
)

const request = `apiVersion: config.kubernetes.io/v1
kind: ResourceList
results:
- {message: from before, severity: info, field: {path: a, currentValue: 1.10}}
items:
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: c} # after braces
  data:
    # above
    a: "yes" # beside
- apiVersion: render.gitops.dev/v1alpha1
  kind: Workload
  metadata: {name: db, namespace: shop}
  spec: {image: a, type: StatefulSet}
`

type response struct {
	Items   []struct{ Kind string }
	Results framework.Results
}

func process(t *testing.T, list string) (string, response) {
	text, _ := krm.Process([]byte(list), overlay.Parse(nil), pipeline.Options{})
	var decoded response
	err := yaml.Unmarshal(text, &decoded)
	if err != nil || len(decoded.Results) != 2 || decoded.Results[0].Message != "from before" {
		t.Fatalf("want the given result and one more (%v):\n%s", err, text)
	}
	return string(text), decoded
}

func TestCommentsPassThroughAndWarningsAreResults(t *testing.T) {
	text, decoded := process(t, request)
	for _, want := range []string{"# above\n", `a: "yes" # beside`, "# after braces\n", "currentValue: 1.10"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is lost:\n%s", want, text)
		}
	}
	warning := decoded.Results[1]
	if warning.Severity != framework.Warning || warning.Tags["code"] != "no-lock-entry" {
		t.Errorf("got %+v", warning)
	}
}

func TestAFailedRenderGivesBackItsItemsWithTheErrors(t *testing.T) {
	text, decoded := process(t, strings.Replace(request, "type: StatefulSet", "tpye: 0755", 1))
	if len(decoded.Items) != 2 || !strings.Contains(text, "tpye: 0755") || strings.Contains(text, "content-hash") {
		t.Errorf("the items have changed:\n%s", text)
	}
	problem := decoded.Results[1]
	if problem.Severity != framework.Error || problem.ResourceRef.Name != "db" || problem.Field.Path != "spec.tpye" {
		t.Errorf("got %+v", problem)
	}
}
