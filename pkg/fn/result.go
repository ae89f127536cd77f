package fn

import (
	"io"

	"render.gitops.dev/render/internal/layout"
	"render.gitops.dev/render/internal/lock"
	"render.gitops.dev/render/internal/object"
)

// Object is one rendered object.
type Object = object.Object

// Result is a successful render.
type Result struct {
	// Objects are in apply order.
	Objects []*Object
	// Warnings include one for each armed StatefulSet.
	Warnings Problems
	// Unconfirmed holds the StatefulSets and claims whose data would be left behind; see Options.Review.
	Unconfirmed []object.ID
	// UnusedImages holds the names in Options.Images that no Workload asks for; see Options.SharedImages.
	UnusedImages []string

	opts   Options
	lock   *lock.Lock
	images map[string]string
}

func (p *pipeline) result() (*Result, error) {
	if p.problems = p.problems.Sorted(); p.problems.Failed() {
		return nil, p.problems
	}
	return &Result{
		Objects:      p.objects,
		Warnings:     p.problems,
		Unconfirmed:  p.unconfirmed,
		UnusedImages: p.unusedImages,
		opts:         p.opts,
		lock:         p.lock,
		images:       p.images,
	}, nil
}

// WriteTo writes the objects as a YAML stream.
func (r *Result) WriteTo(w io.Writer) (int64, error) { return layout.WriteStream(w, r.Objects) }

// Files returns the output directory, in the layout that the render was given.
func (r *Result) Files(opts FileOptions) ([]File, error) {
	files, problems := r.opts.Layout.Files(r.Objects, r.images, opts)
	if problems.Failed() {
		return nil, problems.Sorted()
	}
	return files, nil
}

// Lock returns what the lock file should hold now, or nil where there is no need for one.
func (r *Result) Lock() []byte {
	if r.lock.Empty() && r.opts.Lock == nil {
		return nil
	}
	return r.lock.Bytes()
}

// State returns the lock as this render leaves it.
func (r *Result) State() *lock.Lock { return r.lock }
