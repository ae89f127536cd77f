package fleet

import (
	"errors"
	"io"
	"io/fs"
	"sync"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/input"
	"render.gitops.dev/render/internal/par"
	"render.gitops.dev/render/internal/source"
	"render.gitops.dev/render/internal/tree"
	"render.gitops.dev/render/pkg/fn"
)

// Fleet is the settings that the commands share. Its methods return warnings and errors together, as one list.
type Fleet struct {
	Options fn.Options
	Files   fn.FileOptions
	// Lock is --lock, which may have {name} or {path}.
	Lock string
	// LoadAnywhere is --load-restrictor LoadRestrictionsNone.
	LoadAnywhere bool
	Stdin        io.Reader
	// Progress, if set, hears of each finished target where there are several.
	Progress func(done, total int)
}

func (f *Fleet) reader() *source.Reader {
	r := &source.Reader{Stdin: f.Stdin, Payload: f.Options.Layout == fn.LayoutCVO}
	r.Kustomize.LoadAnywhere = f.LoadAnywhere
	return r
}

// load reads a target's input and lock.
func (f *Fleet) load(r *source.Reader, t target) (fn.Input, fn.Options) {
	var inputs []input.Input
	for _, path := range t.paths {
		inputs = append(inputs, r.Read(path))
	}
	in, opts := input.Join(t.name(), inputs), f.Options
	if len(inputs) == 1 {
		in.Name = inputs[0].Name
	}
	var problems diag.List
	opts.Variables = f.Files.Flux.HasVariables()
	opts.LockName = t.lock
	opts.Lock, problems = readOptional(t.lock)
	in.Problems = append(in.Problems, problems...)
	return in, opts
}

// readOptional returns a file's content, or nil where there is no such file.
func readOptional(path string) ([]byte, diag.List) {
	data, err := tree.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) && !exists(path) { // a broken link exists
		return nil, nil
	}
	return data, diag.FileError(path, err)
}

// each runs work for every target in parallel. A target that fails hides no other's problems.
func each[R any](f *Fleet, targets []target, work func(target) (R, diag.List)) ([]R, diag.List) {
	type outcome struct {
		result   R
		problems diag.List
	}
	var mu sync.Mutex
	done := 0
	outcomes := par.Map(targets, func(t target) outcome {
		result, problems := work(t)
		if len(targets) > 1 {
			for i := range problems {
				if problems[i].File != t.name() {
					problems[i].Scope = t.name()
				}
			}
			mu.Lock()
			defer mu.Unlock()
			if done++; f.Progress != nil {
				f.Progress(done, len(targets))
			}
		}
		return outcome{result, problems}
	})
	var results []R
	var problems diag.List
	for _, o := range outcomes {
		results, problems = append(results, o.result), append(problems, o.problems...)
	}
	return results, problems
}
