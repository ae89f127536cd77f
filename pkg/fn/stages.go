package fn

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"render.gitops.dev/render/internal/arm"
	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/imageset"
	"render.gitops.dev/render/internal/layout"
	"render.gitops.dev/render/internal/lock"
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/par"
	"render.gitops.dev/render/internal/refs"
	"render.gitops.dev/render/internal/validate"
	"render.gitops.dev/render/internal/workload"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// pipeline is the state of one render. Every stage runs whatever the others found, so that one run names every problem.
type pipeline struct {
	opts     Options
	name     string
	problems diag.List
	// whole says that nothing was lost in reading and expanding, so what is missing is really gone.
	whole bool

	workloads []*object.Object
	catalog   imageset.Catalog
	// lock is nil if it is damaged.
	lock *lock.Lock

	objects      []*object.Object
	statefulSets []*object.Object
	index        object.Index
	graph        *refs.Graph
	images       map[string]string
	// unconfirmed holds the StatefulSets and claims whose data the render would leave behind.
	unconfirmed []object.ID
	// unusedImages holds the names in Options.Images that no Workload asks for.
	unusedImages []string
}

func (p *pipeline) report(problems diag.List) { p.problems = append(p.problems, problems...) }

// decode sets render's own resources apart from the manifests that pass through.
func (p *pipeline) decode(objects []*object.Object) {
	p.catalog = imageset.Catalog{Given: map[string]string{}, Env: p.opts.Env}
	var own, locks []*object.Object
	for _, o := range objects {
		if o.Group != api.Group {
			o.BlankNullTexts()
			p.objects = append(p.objects, o)
			if o.GroupKind == object.ClusterImageSet {
				p.readImageSet(o)
			} else if isMisfiledWorkload(o) {
				p.report(o.Errorf("apiVersion", "must be %s", api.APIVersion))
			}
			continue
		}
		switch own = append(own, o); {
		case o.Node.Str("apiVersion") != api.APIVersion:
			p.report(o.Errorf("apiVersion", "this render reads only %s", api.APIVersion))
		case o.GroupKind == object.Workload:
			p.workloads = append(p.workloads, o)
		case o.GroupKind == object.ImageSet:
			p.readImageSet(o)
		case o.GroupKind == object.Function:
			p.readFunctionConfig(o)
		case o.GroupKind == object.Lock:
			locks = append(locks, o)
		default:
			p.report(o.Errorf("kind", "must be %s or %s", api.KindWorkload, api.KindImageSet))
		}
	}
	maps.Copy(p.catalog.Given, p.opts.Images)
	index := object.NewIndex(own)
	p.report(index.Duplicates())
	// One error for a repeated Workload is enough, without one more for each of its objects.
	p.workloads = slices.DeleteFunc(p.workloads, func(o *object.Object) bool { return index[o.ID][0] != o && index[o.ID][0].Clashes(o) })
	p.readLock(locks)
}

// isMisfiledWorkload spots a slip in the apiVersion. Other projects have a kind called Workload too.
func isMisfiledWorkload(o *object.Object) bool {
	return o.Kind == api.KindWorkload && (!strings.Contains(o.Group, ".") || diag.Nearest(o.Group, []string{api.Group}) != "")
}

func (p *pipeline) readImageSet(o *object.Object) {
	set, problems := imageset.Read(o)
	p.catalog.Sets = append(p.catalog.Sets, set)
	p.report(problems)
}

func (p *pipeline) readFunctionConfig(o *object.Object) {
	var config api.Render
	p.report(o.Own(o.Node.DecodeStrict(&config)))
	maps.Copy(p.catalog.Given, config.Spec.Images)
	p.opts.SpecHash = p.opts.SpecHash || config.Spec.SpecHash
}

// readLock takes the lock from its file or from an item of the input. They may be the same file, listed under resources.
func (p *pipeline) readLock(items []*object.Object) {
	var problems diag.List
	if p.lock = lock.New(); p.opts.Lock != nil {
		p.lock, problems = lock.Parse(p.opts.LockName, p.opts.Lock)
		p.report(problems)
	}
	for i, item := range items {
		l, problems := lock.FromNode(item.File, item.Node)
		if p.report(problems); i == 0 && p.opts.Lock == nil {
			p.lock, p.opts.LockName = l, cmp.Or(p.opts.LockName, item.File)
		} else if l != nil && p.lock != nil && !bytes.Equal(l.Bytes(), p.lock.Bytes()) {
			p.report(item.Errorf("", "differs from the lock %s; a render has one lock, so remove one", p.opts.LockName))
		}
	}
}

func (p *pipeline) expandWorkloads() {
	context := workload.Context{Images: &p.catalog, Claims: map[object.ID]*object.Object{}, Payload: p.opts.Layout == LayoutCVO}
	context.Substitution = p.substitution()
	for _, o := range p.objects {
		if o.GroupKind == object.Claim {
			for _, name := range append(o.Past.Names(), o.Name) {
				context.Claims[object.ID{GroupKind: o.GroupKind, Namespace: o.Namespace, Name: name}] = o
			}
		}
	}
	p.images = maps.Collect(maps.All(p.images))
	named := map[string]bool{}
	for name := range p.images {
		named[name] = true
	}
	for i, e := range par.Map(p.workloads, func(o *object.Object) workload.Expansion { return workload.Expand(o, context) }) {
		p.objects = append(p.objects, e.Objects...)
		p.report(e.Problems)
		for _, name := range e.Named {
			named[name] = true
		}
		for name, ref := range e.Images {
			if other, ok := p.images[name]; ok && other != ref && context.Payload {
				p.report(p.workloads[i].Errorf("spec", "the image %q is both %s and %s, but a release has one image a name", name, other, ref))
			}
			p.images[name] = ref
		}
	}
	if !p.problems.Failed() {
		p.checkGivenImages(named)
	}
	if context.Payload {
		p.report(layout.MergeImageNames(p.images, named))
	}
	if len(p.objects) == 0 && !p.problems.Failed() {
		p.report(diag.Errorf(p.name, "no objects to render; Argo CD or Flux would take that as an order to delete everything"))
	}
}

// checkGivenImages refuses an image that no Workload asks for, since the one that was meant would keep its old reference.
func (p *pipeline) checkGivenImages(named map[string]bool) {
	for _, name := range slices.Sorted(maps.Keys(p.catalog.Given)) {
		_, isOption := p.opts.Images[name]
		switch {
		case named[name]:
		case isOption && p.opts.SharedImages:
			p.unusedImages = append(p.unusedImages, name)
		default:
			p.report(diag.Errorf(p.name, "the image %q is given, but no imageFrom asks for it; the names in use are: %s",
				name, diag.Choices(slices.Collect(maps.Keys(named)))))
		}
	}
}

// substitution says what is known about Flux's variables. Only a flat directory or a stream leaves it open.
func (p *pipeline) substitution() validate.Substitution {
	switch {
	case p.opts.Variables:
		return validate.SubstitutionOn
	case p.opts.Layout == LayoutFlux || p.opts.Layout == LayoutCVO:
		return validate.SubstitutionOff
	}
	return validate.SubstitutionUnknown
}

func (p *pipeline) compareWithLock() {
	if p.lock == nil {
		return
	}
	if p.whole {
		p.findLosses()
	}
	if p.opts.Record {
		arm.RecordClaims(p.lock, p.objects)
	}
	run := p.lockRun()
	p.report(run.CompareImageSets(p.catalog.Sets))
	grown, problems := run.Compare(p.statefulSets)
	p.report(problems)
	claims, problems := arm.NewClaims(grown, p.index)
	p.report(problems)
	p.objects = append(p.objects, claims...)
	arm.HoldClaimsFromFlux(p.objects, grown)
}

func (p *pipeline) lockRun() arm.Run {
	scalers := p.graph.Autoscalers(p.objects)
	return arm.Run{Lock: p.lock, LockName: p.opts.LockName, Record: p.opts.Record, Scalers: scalers}
}

func (p *pipeline) findLosses() {
	for _, loss := range arm.Losses(p.lock, p.objects) {
		problem := loss.Problem(p.opts.LockName)
		problem.Warning = p.opts.Review
		p.report(diag.List{problem})
		p.unconfirmed = append(p.unconfirmed, loss.ID)
	}
}

func (p *pipeline) adaptToLayout() {
	var problems diag.List
	p.objects, problems = p.opts.Layout.Adapt(p.objects)
	p.report(problems)
}
