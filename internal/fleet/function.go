package fleet

import (
	"io"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/kustomize"
	"render.gitops.dev/render/internal/lock"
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
	var kustomization []byte
	for _, name := range kustomize.FileNames() {
		if data, _ := readOptional(name); data != nil { // the host has read it already
			kustomization = data
		}
	}
	out, warnings, err := fn.Process(resourceList, kustomization, fn.Options{Lock: locked, LockName: lock.FileName})
	return out, append(warnings, diag.From(err)...)
}
