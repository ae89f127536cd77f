package stamp

import (
	"reflect"
	"strings"
	"sync"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/par"
	"render.gitops.dev/render/internal/refs"
	"render.gitops.dev/render/internal/tree"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
	"render.gitops.dev/render/pkg/hash"
)

// Hashes writes config-hash and content-hash, and with specHash OpenShift's spec-hash.
func Hashes(objects []*object.Object, graph *refs.Graph, specHash bool) diag.List {
	var shares shares
	// Pods read other objects, so this pass ends before the next one changes those.
	problems := par.Concat(objects, func(o *object.Object) diag.List { return shares.configHash(o, graph) })
	return append(problems, par.Concat(objects, func(o *object.Object) (problems diag.List) {
		if specHash && !o.IsStub() {
			problems = addSpecHash(o)
		}
		digest, _ := hash.Content(o.Node) // a node always has a digest
		o.Annotate(api.ContentHash, digest.String())
		return problems
	})...)
}

// shares remembers each source's share, since many pods may read one large ConfigMap or slow Secret.
type shares struct{ known sync.Map }

func (s *shares) of(in refs.Input) (hash.Digest, error) {
	type key struct {
		source *object.Object
		keys   string
	}
	share, _ := s.known.LoadOrStore(key{in.Source, strings.Join(in.Keys, "/")}, sync.OnceValues(func() (hash.Digest, error) {
		if in.Source.GroupKind == object.ConfigMap {
			return hash.ConfigMap(in.Data()), nil
		}
		return hash.Secret(in.Source.Namespace, in.Data())
	}))
	return share.(func() (hash.Digest, error))()
}

func (s *shares) configHash(o *object.Object, graph *refs.Graph) diag.List {
	template := o.PodTemplate()
	// A Job's template is immutable, so only one that is built to run again gets the hash.
	reruns := o.GroupKind == object.Job && template.Get("metadata", "annotations", api.ConfigHash) != nil
	if template == nil || (!o.Info.Rolls && !reruns) || o.IsSOPS() || o.IsStub() {
		return nil
	}
	if o.Group == object.KnativeService.Group && template.Str("metadata", "name") != "" {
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
		template.Ensure("metadata", "annotations").Set(api.ConfigHash, tree.NewString(hash.Config(digests...).String()))
	}
	return nil
}

// addSpecHash covers the kinds that library-go hashes by their spec.
func addSpecHash(o *object.Object) diag.List {
	var spec any = o.Node.Get("spec")
	switch o.GroupKind {
	case object.CredentialsRequest:
	case object.Deployment, object.DaemonSet, object.StatefulSet, object.CSIDriver:
		typed, _ := o.Typed()
		if typed == nil {
			return nil // validation reports why
		}
		spec = reflect.ValueOf(typed).Elem().FieldByName("Spec").Interface()
	default:
		return nil
	}
	digest, err := hash.Spec(spec)
	if err != nil {
		return o.Errorf("spec", "cannot be hashed: %v", err)
	}
	o.Annotate(api.SpecHash, digest)
	return nil
}
