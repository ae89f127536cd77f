package source

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/input"
	"render.gitops.dev/render/internal/kustomize"
	"render.gitops.dev/render/internal/layout"
	"render.gitops.dev/render/internal/order"
	"render.gitops.dev/render/internal/par"
	"render.gitops.dev/render/internal/tree"
)

func (r *Reader) directory(dir string) input.Input {
	entries, err := os.ReadDir(dir)
	has := func(match func(string) bool) bool {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return match(e.Name()) })
	}
	named := func(name string) bool { return has(func(s string) bool { return s == name }) }
	// kustomize would lose the file names of rendered output, so that is read as plain files.
	w := walk{rendered: IsRendered(dir)}
	switch {
	case err != nil:
		return input.Input{Name: dir, Problems: diag.FileError(dir, err)}
	case has(kustomize.IsFileName) && !w.rendered:
		return r.Kustomize.Build(dir)
	case named("Chart.yaml"):
		return input.Input{Name: dir, Problems: diag.Errorf(dir, "is a Helm chart; pipe helm template to render build -")}
	}
	w.visit(dir, entries)
	isOperator := named(layout.ImageReferences)
	in := input.Join(dir, par.Map(w.files, func(path string) input.Input {
		orderedAs := order.KeptName(path)
		if name := filepath.Base(path); r.Payload && (isOperator || (name[0] >= '0' && name[0] <= '9')) {
			orderedAs = order.PayloadName(operatorName(dir), path)
		}
		data, err := tree.ReadFile(path)
		return r.parse(path, orderedAs, data, err)
	}))
	if in.Problems, in.ByLevel = append(in.Problems, w.problems...), w.rendered && named(layout.FluxChainFile); isOperator {
		readImages(&in, filepath.Join(dir, layout.ImageReferences))
	}
	return in
}

// operatorName is the directory's name, or its parent's where it is called what every operator's is.
func operatorName(dir string) string {
	dir, _ = filepath.Abs(dir) // it was just read
	if name := filepath.Base(dir); name != "manifests" && name != "install" {
		return name
	}
	return filepath.Base(filepath.Dir(dir))
}

func readImages(in *input.Input, path string) {
	data, err := tree.ReadFile(path)
	docs, problems := tree.Parse(data)
	in.Problems = slices.Concat(in.Problems, diag.FileError(path, err), problems.In(path))
	for _, doc := range docs {
		maps.Copy(in.Images, layout.ImagesIn(doc))
	}
}

// IsManifest reports whether a directory's file of that name is read.
func IsManifest(name string) bool {
	return name[0] != '.' && slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name)))
}

// walk finds the manifests below a directory.
type walk struct {
	rendered bool
	files    []string
	problems diag.List
}

func (w *walk) visit(dir string, entries []fs.DirEntry) {
	for _, entry := range entries {
		name, mode, path := entry.Name(), entry.Type(), filepath.Join(dir, entry.Name())
		if name[0] == '.' || w.problems != nil {
			continue
		}
		if mode&fs.ModeSymlink != 0 {
			info, err := os.Stat(path) // a cycle of links ends here, in an error
			if err != nil {
				w.problems = diag.FileError(path, err)
				continue
			}
			mode = info.Mode()
		}
		switch {
		case mode.IsDir() && (w.rendered || !IsRendered(path)): // an output directory among the input is not input
			inner, err := os.ReadDir(path)
			w.problems = diag.FileError(path, err)
			w.visit(path, inner)
		case !mode.IsRegular():
		case (kustomize.IsFileName(name) || name == layout.FluxChainFile) && isOurs(path):
		case kustomize.IsFileName(name):
			w.problems = diag.Errorf(path, "is a kustomization inside a directory of manifests; pass %s as a PATH of its own", dir)
		case IsManifest(name):
			w.files = append(w.files, path)
		}
	}
}
