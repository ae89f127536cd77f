// Package overlay deals with what a kustomization aims at a Workload, but kustomize cannot bring there:
// the images of containers that are keyed by name, and patches for objects that do not exist yet.
package overlay

import (
	"cmp"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"render.gitops.dev/render/internal/input"
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/tree"
)

// ReadFunc returns a file's name for messages, and its documents. For one that cannot be read it returns none:
// kustomize has reported that already, or has fetched it from elsewhere.
type ReadFunc func(path string) (name string, docs []*tree.Node)

// Overlay is a kustomization with those below it.
type Overlay struct {
	read ReadFunc
	// layers are in the order in which kustomize transforms them, the top one last.
	layers []*layer
	// files are the resources that are not kustomizations, in the order in which kustomize gathers them.
	files []string
	// definitions finds the Workloads among files by name. It parses them all, so it runs only when needed.
	definitions func() map[string][]definition
}

// layer is one kustomization or Component. It transforms files[first:end].
type layer struct {
	object.Source
	dir        string
	first, end int
	images     []types.Image
	patches    func() []*tree.Node
}

// definition is a Workload as it was written, in files[index].
type definition struct {
	node  *tree.Node
	index int
}

// deepest ends a cycle, which kustomize would have refused.
const deepest = 100

// Load reads the kustomization in dir, and the local ones below it.
func Load(dir string, read ReadFunc) *Overlay {
	o := &Overlay{read: read}
	o.definitions = sync.OnceValue(o.findDefinitions)
	o.add(dir, 0, 0)
	return o
}

// add walks one kustomization. first is where its files start, which for a Component is where its parent's do.
func (o *Overlay) add(dir string, first, depth int) {
	l := o.readLayer(dir)
	if l == nil || depth > deepest {
		o.files = append(o.files, dir)
		return
	}
	for _, entry := range slices.Concat(l.Node.Items("resources"), l.Node.Items("bases")) {
		o.add(filepath.Join(dir, entry.Text), len(o.files), depth+1)
	}
	for _, entry := range l.Node.Items("components") {
		o.add(filepath.Join(dir, entry.Text), first, depth+1)
	}
	l.first = first
	l.end = len(o.files)
	o.layers = append(o.layers, l)
}

func (o *Overlay) readLayer(dir string) *layer {
	if slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(dir)) {
		return nil
	}
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		file, docs := o.read(filepath.Join(dir, name))
		if len(docs) == 0 {
			continue
		}
		l := &layer{Source: object.Source{File: file, Node: WithUsualKeys(docs[0])}, dir: dir}
		_ = l.Node.Get("images").Decode(&l.images) // kustomize reports a slip in its own file
		l.patches = sync.OnceValue(func() []*tree.Node { return o.readPatches(l) })
		return l
	}
	return nil
}

// WithUsualKeys returns a copy of a kustomization with its keys respelt, since kustomize takes them in any case.
func WithUsualKeys(k *tree.Node) *tree.Node {
	k = k.Clone()
	for _, f := range tree.ShapeOf(reflect.TypeFor[types.Kustomization]()).Fields {
		for _, kid := range k.Kids {
			if strings.EqualFold(kid.Key, f.Name) {
				kid.Key = f.Name
			}
		}
	}
	slices.SortStableFunc(k.Kids, tree.ByKey)
	return k
}

// Apply brings the overlay's images to the Workloads of in, which kustomize has built from it.
// It also leaves a check for patches that are meant for generated objects.
func (o *Overlay) Apply(in *input.Input) {
	hasWorkloads := false
	for _, w := range in.Objects {
		if w.GroupKind == object.Workload && len(o.layers) > 0 {
			hasWorkloads = true
			o.markRespelt(w)
			in.Problems = append(in.Problems, o.applyImages(w)...)
		}
	}
	if hasWorkloads {
		in.Checks = append(in.Checks, o.refusePatchesOfGenerated)
	}
}

func (o *Overlay) findDefinitions() map[string][]definition {
	found := map[string][]definition{}
	for i, path := range o.files {
		_, docs := o.read(path)
		for _, doc := range docs {
			for _, n := range append([]*tree.Node{doc}, doc.Items("items")...) {
				if n.Str("kind") == object.Workload.Kind {
					name := n.Str("metadata", "name")
					found[name] = append(found[name], definition{n, i})
				}
			}
		}
	}
	return found
}

// history returns a Workload as it was written, and the layers that have transformed it since.
// For one from a remote base, only the top layer is certain.
func (o *Overlay) history(w *object.Object) (written *tree.Node, layers []*layer) {
	firstName := append(w.Past.Names(), w.Name)[0]
	candidates := o.definitions()[firstName]
	for _, d := range candidates {
		layers = slices.DeleteFunc(slices.Clone(o.layers), func(l *layer) bool { return d.index < l.first || d.index >= l.end })
		// One base may be used twice, under different prefixes or namespaces.
		if len(candidates) == 1 || keyAfter(d.node, layers) == w.Key() {
			return d.node, layers
		}
	}
	return nil, o.layers[len(o.layers)-1:]
}

// keyAfter returns the NAMESPACE/NAME that layers give to a resource.
func keyAfter(resource *tree.Node, layers []*layer) string {
	id := object.New(resource).ID
	for _, l := range layers {
		id.Name = l.Node.Str("namePrefix") + id.Name + l.Node.Str("nameSuffix")
		id.Namespace = cmp.Or(l.Node.Str("namespace"), id.Namespace)
	}
	return id.Key()
}
