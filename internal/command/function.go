package command

import (
	"io"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/pipeline"
	"render.gitops.dev/render/internal/pipeline/krm"
	"render.gitops.dev/render/internal/source/kustomize"
	"render.gitops.dev/render/internal/source/kustomize/overlay"
	"render.gitops.dev/render/internal/statefulset/lock"
	"render.gitops.dev/render/internal/yamltree"
)

// Function answers a ResourceList, with the lock and the kustomization of the working directory.
// That is where a host starts its function.
func Function(stdin io.Reader, stdout io.Writer) diag.List {
	request, err := yamltree.ReadAll(stdin)
	locked, problems := readOptional(lock.FileName)
	problems = append(problems, diag.FileError("stdin", err)...)
	if problems != nil {
		return problems
	}
	kustomization := overlay.Load(".", new(kustomize.Builder).ReadDocuments)
	answer, problems := krm.Process(request, kustomization, pipeline.Options{Lock: locked, LockName: lock.FileName})
	if answer != nil {
		_, err = stdout.Write(answer)
	}
	return append(problems, diag.FileError("stdout", err)...)
}
