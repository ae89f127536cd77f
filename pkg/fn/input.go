package fn

import (
	"bytes"
	"encoding/json"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/source"
)

// Input is the manifests and config resources of one render.
// It never changes, so it may be rendered any number of times, from any goroutine.
type Input struct {
	files []inputFile
}

// inputFile is kept as text and parsed for each render, since a render changes the objects that it is given.
type inputFile struct {
	name string
	data []byte
	err  error
}

// Parse takes YAML or JSON. Its problems are reported by Render, with all the others.
// name is used in messages, and is kept if it is a run-level file name.
func Parse(name string, data []byte) Input {
	return Input{[]inputFile{{name: name, data: bytes.Clone(data)}}}
}

// FromObjects takes a copy of objects. name is used in messages.
func FromObjects(name string, objects ...*unstructured.Unstructured) Input {
	data, err := json.Marshal(objects)
	return Input{[]inputFile{{name, data, err}}}
}

// Join makes one input of several.
func Join(inputs ...Input) (all Input) {
	for _, in := range inputs {
		all.files = append(all.files, in.files...)
	}
	return all
}

func (in Input) parse() *source.Input {
	var parsed []source.Input
	for _, file := range in.files {
		one := source.Parse(file.name, file.data)
		one.Problems = append(one.Problems, diag.FileError(file.name, file.err)...)
		parsed = append(parsed, one)
	}
	if len(parsed) == 1 {
		return &parsed[0]
	}
	return new(source.Join("", parsed))
}
