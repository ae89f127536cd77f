// Package fn is render as a Go API and as a KRM function.
//
// A render is a pure function of its input and its lock. It reads no cluster, clock, file or random source.
package fn

import (
	"slices"

	"render.gitops.dev/render/internal/arm"
	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/input"
	"render.gitops.dev/render/internal/layout"
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/order"
	"render.gitops.dev/render/internal/refs"
	"render.gitops.dev/render/internal/stamp"
	"render.gitops.dev/render/internal/validate"
	"render.gitops.dev/render/internal/workload"
)

type (
	// Input is the manifests and config resources of one render. A render uses it up.
	Input = input.Input
	// Problem is one error or warning, with its file, line, resource and field.
	Problem = diag.Problem
	// Problems is the type of every error that this package returns: all that is wrong with the input.
	Problems = diag.List
	// Layout is the form of an output directory.
	Layout = layout.Layout
	// File is one file of an output directory.
	File = layout.File
	// FileOptions are the settings of an output directory.
	FileOptions = layout.Options
	// FluxOptions are the part of FileOptions that LayoutFlux reads.
	FluxOptions = layout.FluxOptions
)

// The layouts.
const (
	LayoutFlat = layout.Flat
	LayoutFlux = layout.Flux
	LayoutCVO  = layout.CVO
)

// Options are the settings of a render. The zero value renders with no lock.
type Options struct {
	// Lock is the content of the lock file, or nil where there is none yet.
	Lock []byte
	// LockName names the lock in messages.
	LockName string
	// Record says that the caller will save Result.Lock.
	Record bool
	// Review says that the result will be compared, and never applied.
	// A change that leaves data behind is then a warning, and is listed in Result.Unconfirmed.
	Review bool
	// Images are references by name. They win over every ImageSet. One that no Workload asks for is an error.
	Images map[string]string
	// SharedImages says that Images serves other renders too. Unused ones are then listed in Result.UnusedImages.
	SharedImages bool
	// Variables says that Flux will substitute variables in the output.
	Variables bool
	// Env, if set, looks up NAME_IMAGE for a named image.
	Env func(name string) string
	// SpecHash adds OpenShift's operator.openshift.io/spec-hash.
	SpecHash bool
	Layout   Layout
}

// Parse reads YAML or JSON. Its problems are reported by Render, with all the others.
// name is used in messages, and is kept if it is a run-level file name.
func Parse(name string, data []byte) Input { return input.Parse(name, data) }

// Join makes one input of several.
func Join(inputs ...Input) Input { return input.Join("", inputs) }

// Render runs the pipeline. Its error is a Problems.
func Render(in Input, opts Options) (*Result, error) {
	p := start(in, opts)
	p.finish()
	return p.result()
}

// start takes the input as far as it can go without the lock.
func start(in Input, opts Options) *pipeline {
	p := &pipeline{opts: opts, name: in.Name, images: in.Images, problems: in.Problems}
	p.report(diag.From(opts.Layout.Check()))
	p.decode(in.Objects)
	p.expandWorkloads()
	p.report(in.CheckGenerated(p.objects))
	p.whole = !p.problems.Failed()
	p.report(refs.FollowRenames(p.objects, in.NameRules))
	p.index = object.NewIndex(p.objects)
	p.report(p.index.Duplicates())
	p.graph = refs.NewGraph(p.objects)
	p.report(p.graph.Dangling(p.objects))
	p.report(order.Assign(p.objects, p.graph))
	workload.Relate(p.objects)
	p.statefulSets = arm.Tracked(p.objects)
	return p
}

func (p *pipeline) finish() {
	p.compareWithLock()
	p.report(stamp.Marks(p.objects))
	p.adaptToLayout()
	p.report(stamp.Hashes(p.objects, p.graph, p.opts.SpecHash))
	p.report(validate.All(p.objects, p.graph, p.substitution()))
	slices.SortFunc(p.objects, order.Compare)
}
