// Package command runs build, check, diff and settle over many PATHs at once. It is where the pipeline meets the disk.
package command

import (
	"errors"
	"io"
	"io/fs"
	"sync"

	"render.gitops.dev/render/internal/applier"
	"render.gitops.dev/render/internal/applier/appliers"
	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/parallel"
	"render.gitops.dev/render/internal/pipeline"
	"render.gitops.dev/render/internal/source"
	"render.gitops.dev/render/internal/source/files"
	"render.gitops.dev/render/internal/yamltree"
)

// Runner holds the settings that the commands share. Its methods return warnings and errors together, as one list.
type Runner struct {
	Options pipeline.Options
	// AllowSecrets lets a Secret's plain data into an output directory.
	AllowSecrets bool
	// Lock is --lock, which may have {name} or {path}.
	Lock string
	// LoadAnywhere is --load-restrictor LoadRestrictionsNone.
	LoadAnywhere bool
	Stdin        io.Reader
	// Progress, if set, hears of each finished target where there are several.
	Progress func(done, total int)
}

func (r *Runner) layout() applier.Traits { return appliers.New(r.Options.Appliers).Chosen() }

func (r *Runner) reader() *files.Reader {
	reader := &files.Reader{Stdin: r.Stdin, Payload: r.layout().Payload}
	reader.Kustomize.LoadAnywhere = r.LoadAnywhere
	return reader
}

// load reads a target's input and lock.
func (r *Runner) load(reader *files.Reader, t target) (*source.Input, pipeline.Options) {
	var inputs []source.Input
	for _, path := range t.paths {
		inputs = append(inputs, reader.Read(path))
	}
	in := source.Join(t.name(), inputs)
	if len(inputs) == 1 {
		in.Name = inputs[0].Name
	}
	locked, problems := readOptional(t.lock)
	in.Problems = append(in.Problems, problems...)
	opts := r.Options
	opts.Lock = locked
	opts.LockName = t.lock
	return &in, opts
}

// readOptional returns a file's content, or nil where there is no such file.
func readOptional(path string) ([]byte, diag.List) {
	data, err := yamltree.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) && !exists(path) { // a broken link exists
		return nil, nil
	}
	return data, diag.FileError(path, err)
}

// each runs work for every target in parallel. A target that fails hides no other's problems.
func each[R any](r *Runner, targets []target, work func(target) (R, diag.List)) ([]R, diag.List) {
	type outcome struct {
		result   R
		problems diag.List
	}
	var mu sync.Mutex
	done := 0
	outcomes := parallel.Map(targets, func(t target) outcome {
		result, problems := work(t)
		if len(targets) > 1 {
			for i := range problems {
				if problems[i].File != t.name() {
					problems[i].Scope = t.name()
				}
			}
			mu.Lock()
			defer mu.Unlock()
			done++
			if r.Progress != nil {
				r.Progress(done, len(targets))
			}
		}
		return outcome{result, problems}
	})
	var results []R
	var problems diag.List
	for _, o := range outcomes {
		results = append(results, o.result)
		problems = append(problems, o.problems...)
	}
	return results, problems
}
