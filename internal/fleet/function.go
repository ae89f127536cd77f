package fleet

import (
	"io"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/kustomize"
	"render.gitops.dev/render/internal/lock"
	"render.gitops.dev/render/internal/overlay"
	"render.gitops.dev/render/internal/tree"
	"render.gitops.dev/render/pkg/fn"
)

// Function answers a ResourceList, with the lock and the kustomization of the working directory.
func Function(stdin io.Reader) ([]byte, diag.List) {
	resourceList, err := tree.ReadAll(stdin)
	locked, problems := readOptional(lock.FileName)
	if problems = append(problems, diag.FileError("stdin", err)...); problems != nil {
		return nil, problems
	}
	kustomization := overlay.Load(".", new(kustomize.Builder).ReadDocuments)
	out, warnings, err := fn.ProcessOverlay(resourceList, kustomization, fn.Options{Lock: locked, LockName: lock.FileName})
	return out, append(warnings, diag.From(err)...)
}
