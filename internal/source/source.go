// Package source reads a PATH: a file, a directory of manifests, a kustomization or standard input.
package source

import (
	"io"
	"os"
	"path/filepath"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/input"
	"render.gitops.dev/render/internal/kustomize"
	"render.gitops.dev/render/internal/layout"
	"render.gitops.dev/render/internal/lock"
	"render.gitops.dev/render/internal/order"
	"render.gitops.dev/render/internal/tree"
)

// Stdin is the PATH that stands for standard input.
const Stdin = "-"

// Reader reads PATHs.
type Reader struct {
	Stdin     io.Reader
	Kustomize kustomize.Builder
	// Payload says that the output is for an OpenShift release, where an operator's files keep their order.
	Payload bool
	// SplitOnly leaves the documents of files in Input.Unparsed.
	SplitOnly bool
}

// Read returns what is at path. Its problems are part of the input.
func (r *Reader) Read(path string) input.Input {
	if info, err := os.Stat(path); err == nil && info.IsDir() && path != Stdin {
		return r.directory(path)
	}
	name, data, err := Bytes(path, r.Stdin)
	return r.parse(name, order.KeptName(path), data, err)
}

// Bytes returns the content of a file or of standard input, and its name for messages.
func Bytes(path string, stdin io.Reader) (name string, data []byte, err error) {
	if path == Stdin {
		data, err = tree.ReadAll(stdin)
		return "stdin", data, err
	}
	data, err = tree.ReadFile(path)
	return path, data, err
}

func (r *Reader) parse(name, orderedAs string, data []byte, err error) input.Input {
	if err != nil {
		return input.Input{Name: name, Problems: diag.FileError(name, err)}
	}
	if r.SplitOnly {
		chunks, problems := tree.Split(data)
		return input.Input{Name: name, Unparsed: []input.Text{{File: name, Chunks: chunks}}, Problems: problems.In(name)}
	}
	in := input.FromFile(name, orderedAs, data)
	in.Authored = !layout.IsOurs(data)
	return in
}

// LockPath returns where the lock of path is, or "" if it can have none.
func LockPath(path string) string {
	switch info, err := os.Stat(path); {
	case path == Stdin || err != nil:
		return ""
	case info.IsDir():
		return filepath.Join(path, lock.FileName)
	case info.Mode().IsRegular():
		return path + ".lock"
	}
	return ""
}

// IsRendered reports whether dir is an output directory of render.
func IsRendered(dir string) bool {
	return isOurs(filepath.Join(dir, layout.KustomizationFile)) || isOurs(filepath.Join(dir, layout.ImageReferences))
}

func isOurs(path string) bool {
	data, err := tree.ReadFile(path)
	return err == nil && layout.IsOurs(data)
}

// SetupOf returns the setup of an output directory. One that render has not written has the zero value.
func SetupOf(dir string) layout.Setup {
	return layout.ReadSetup(func(name string) []byte {
		data, _ := tree.ReadFile(filepath.Join(dir, filepath.FromSlash(name))) // a file that cannot be read counts as absent
		return data
	})
}
