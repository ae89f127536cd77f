package schema

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"render.gitops.dev/render/internal/yamltree"
)

func TestTheSchemaAcceptsTheExamplesAndRefusesSlips(t *testing.T) {
	doc, err := jsonschema.UnmarshalJSON(bytes.NewReader(JSON()))
	compiler := jsonschema.NewCompiler()
	if err != nil || compiler.AddResource("render.json", doc) != nil {
		t.Fatal(err)
	}
	compiled := compiler.MustCompile("render.json")
	files, _ := filepath.Glob("../../../examples/*/*.yaml")
	overlays, _ := filepath.Glob("../../../overlays/*/*.yaml")
	if len(files) == 0 || len(overlays) == 0 {
		t.Fatal("no examples")
	}
	for _, file := range append(files, overlays...) {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		docs, _ := yamltree.Parse(data)
		for _, doc := range docs {
			if err := compiled.Validate(doc.Value()); err != nil {
				t.Errorf("%s: %v", file, err)
			}
		}
	}
	for _, spec := range []string{
		"ingres: a", "replicas: two", "type: Pod", "ports: {http: web}", "probes: {readiness: {httpGet: {prot: 1}}}",
	} {
		docs, _ := yamltree.Parse([]byte("{apiVersion: render.gitops.dev/v1alpha1, kind: Workload, spec: {" + spec + "}}"))
		if compiled.Validate(docs[0].Value()) == nil {
			t.Errorf("%s passes", spec)
		}
	}
}
