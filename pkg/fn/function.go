package fn

import (
	"bytes"

	"sigs.k8s.io/kustomize/kyaml/fn/framework"
	"sigs.k8s.io/kustomize/kyaml/kio"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/pipeline/krm"
	"render.gitops.dev/render/internal/source/kustomize/overlay"
)

// Process is the KRM function: it takes a ResourceList and returns one, with any warnings.
// kustomization is the file that lists the function, or nil; its images reach sidecars and init containers.
// If the render fails, the list has the items as they came, and the errors as results.
func Process(resourceList, kustomization []byte, opts Options) ([]byte, Problems, error) {
	settings, err := opts.internal()
	if err != nil {
		return nil, nil, err
	}
	answer, problems := krm.Process(resourceList, overlay.Parse(kustomization), settings)
	if problems.Failed() {
		return answer, nil, errorOf(problems)
	}
	return answer, problemsOf(problems), nil
}

// Processor is Process for kyaml's function framework.
type Processor struct {
	Options Options
	// Kustomization is the file that lists the function, or nil.
	Kustomization []byte
}

var _ framework.ResourceListProcessor = Processor{}

// Process replaces the list's items with their render, and adds its problems to the list's results.
// If the render fails, the items stay as they are.
func (p Processor) Process(list *framework.ResourceList) error {
	var request bytes.Buffer
	writer := kio.ByteWriter{
		Writer:                &request,
		KeepReaderAnnotations: true,
		FunctionConfig:        list.FunctionConfig,
		WrappingKind:          kio.ResourceListKind,
		WrappingAPIVersion:    kio.ResourceListAPIVersion,
	}
	err := writer.Write(list.Items)
	if err != nil {
		return errorOf(diag.From(err))
	}
	answer, _, renderErr := Process(request.Bytes(), p.Kustomization, p.Options)

	reader := kio.ByteReader{Reader: bytes.NewReader(answer), OmitReaderAnnotations: true}
	items, err := reader.Read()
	var results framework.Results
	if err == nil && reader.Results != nil {
		err = reader.Results.YNode().Decode(&results)
	}
	if err != nil {
		return errorOf(diag.From(err))
	}
	list.Results = append(list.Results, results...)
	if renderErr == nil {
		list.Items = items
	}
	return renderErr
}
