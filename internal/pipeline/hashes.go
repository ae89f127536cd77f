package pipeline

import (
	"reflect"
	"strings"
	"sync"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/kube/kinds"
	"render.gitops.dev/render/internal/kube/refs"
	"render.gitops.dev/render/internal/parallel"
	"render.gitops.dev/render/internal/yamltree"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
	"render.gitops.dev/render/pkg/hash"
)

// addHashes writes config-hash and content-hash, and where asked OpenShift's spec-hash.
func (p *pipeline) addHashes() {
	var shares shares
	// Pods read other objects, so this pass ends before the next one changes those.
	p.report(diag.Invalid, parallel.Concat(p.objects, func(o *kube.Object) diag.List {
		return shares.addConfigHash(o, p.graph)
	}))
	p.report(diag.Invalid, parallel.Concat(p.objects, func(o *kube.Object) (problems diag.List) {
		if p.opts.SpecHash && o.Facts.SpecHashed && !o.IsRemoval() {
			problems = addSpecHash(o)
		}
		digest, _ := hash.Content(o.Node) // a node always has a digest
		o.Annotate(api.ContentHash, digest.String())
		return problems
	}))
}

// shares remembers each source's share, since many pods may read one large ConfigMap or slow Secret.
type shares struct{ known sync.Map }

func (s *shares) of(in refs.Input) (hash.Digest, error) {
	type key struct {
		source *kube.Object
		keys   string
	}
	share, _ := s.known.LoadOrStore(key{in.Source, strings.Join(in.Keys, "/")},
		sync.OnceValues(func() (hash.Digest, error) {
			if in.Source.GroupKind == kinds.ConfigMap {
				return hash.ConfigMap(in.Data()), nil
			}
			return hash.Secret(in.Source.Namespace, in.Data())
		}))
	return share.(func() (hash.Digest, error))()
}

func (s *shares) addConfigHash(o *kube.Object, graph *refs.Graph) diag.List {
	template := o.PodTemplate()
	// A Job's template is immutable, so only one that is built to run again gets the hash.
	reruns := o.GroupKind == kinds.Job && template.Get("metadata", "annotations", api.ConfigHash) != nil
	if template == nil || (!o.Facts.Rolls && !reruns) || o.IsSOPS() || o.IsRemoval() {
		return nil
	}
	if o.Group == kinds.KnativeService.Group && template.Str("metadata", "name") != "" {
		return nil // Knative refuses a changed template that keeps its revision's name
	}
	var digests []hash.Digest
	for _, in := range graph.Inputs(o) {
		digest, err := s.of(in)
		if err != nil {
			return in.Source.Errorf("", "cannot be hashed: %v", err)
		}
		digests = append(digests, digest)
	}
	if digests == nil && !reruns {
		template.Delete("metadata", "annotations", api.ConfigHash)
	} else {
		template.Ensure("metadata", "annotations").Set(api.ConfigHash, yamltree.NewString(hash.Config(digests...).String()))
	}
	return nil
}

// addSpecHash hashes the typed spec of a built-in kind, and the plain one of any other, as library-go does.
func addSpecHash(o *kube.Object) diag.List {
	var spec any = o.Node.Get("spec")
	if o.Facts.Types != nil {
		typed, _ := o.Typed()
		if typed == nil {
			return nil // validation reports why
		}
		spec = reflect.ValueOf(typed).Elem().FieldByName("Spec").Interface()
	}
	digest, err := hash.Spec(spec)
	if err != nil {
		return o.Errorf("spec", "cannot be hashed: %v", err)
	}
	o.Annotate(api.SpecHash, digest)
	return nil
}
