package overlay

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/yamltree"
)

// layer is one kustomization or Component. It transforms the Overlay's files[first:end].
// kustomize has read it before, and has reported any slip in it.
type layer struct {
	kube.Source
	dir        string
	read       ReadFunc
	first, end int

	// builtins are the configs of kustomize's own transformers, which do what the fields of a kustomization do.
	builtins []*yamltree.Node
	images   []types.Image
	patches  func() []patch
}

// patch is one document of a patch. Without a target, its own kind and name say what it is for.
type patch struct {
	body   *yamltree.Node
	target *selector
}

func (p patch) isFor(o *kube.Object) bool {
	if p.target != nil {
		return p.target.matches(o)
	}
	return p.body.Str("kind") == o.Kind && o.HasOrHadName(p.body.Str("metadata", "name"))
}

// readLayer returns nil if dir has no kustomization.
func readLayer(dir string, read ReadFunc) *layer {
	if slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(dir)) {
		return nil
	}
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		file, docs := read(filepath.Join(dir, name))
		if len(docs) > 0 {
			return newLayer(kube.Source{File: file, Node: WithUsualKeys(docs[0])}, dir, read)
		}
	}
	return nil
}

func newLayer(kustomization kube.Source, dir string, read ReadFunc) *layer {
	l := &layer{Source: kustomization, dir: dir, read: read}
	l.patches = sync.OnceValue(l.readPatches)
	_ = l.Node.Get("images").Decode(&l.images)
	for _, entry := range l.Node.Items("transformers") {
		for _, config := range l.inlineOrFile(entry.Text) {
			if config.Str("apiVersion") == "builtin" {
				l.builtins = append(l.builtins, config)
			}
		}
	}
	for _, config := range l.builtins {
		if config.Str("kind") == "ImageTagTransformer" {
			var image types.Image
			_ = config.Get("imageTag").Decode(&image)
			l.images = append(l.images, image)
		}
	}
	return l
}

// IsInline reports whether an entry of a kustomization is YAML, and not the name of a file.
func IsInline(entry string) bool {
	return strings.Contains(entry, "\n") || strings.Contains(entry, ": ")
}

// inlineOrFile returns the documents of an entry that may be either YAML or the name of a file.
func (l *layer) inlineOrFile(entry string) (docs []*yamltree.Node) {
	switch {
	case entry == "":
	case IsInline(entry):
		docs, _ = yamltree.Parse([]byte(entry))
	default:
		_, docs = l.read(filepath.Join(l.dir, entry))
	}
	return docs
}

// patchEntries returns the maps that have a patch or a path, and may have a target.
func (l *layer) patchEntries() []*yamltree.Node {
	return slices.Concat(l.Node.Items("patches"), l.Node.Items("patchesJson6902"), l.builtins)
}

func (l *layer) readPatches() (patches []patch) {
	for _, entry := range l.patchEntries() {
		var target *selector
		if entry.Get("target") != nil {
			target = newSelector(entry.Get("target"))
		}
		inline, _ := yamltree.Parse([]byte(entry.Str("patch")))
		for _, body := range append(inline, l.inlineOrFile(entry.Str("path"))...) {
			patches = append(patches, patch{body, target})
		}
	}
	for _, entry := range l.Node.Items("patchesStrategicMerge") {
		for _, body := range l.inlineOrFile(entry.Text) {
			patches = append(patches, patch{body: body})
		}
	}
	return patches
}

// replacements returns those of the kustomization and of its transformers, wherever they are written.
func (l *layer) replacements() (all []*yamltree.Node) {
	for _, holder := range append([]*yamltree.Node{l.Node}, l.builtins...) {
		for _, entry := range holder.Items("replacements") {
			all = append(all, entry)
			all = append(all, l.inlineOrFile(entry.Str("path"))...)
		}
	}
	return all
}
