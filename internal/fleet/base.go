package fleet

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/diff"
	"render.gitops.dev/render/internal/gitrev"
	"render.gitops.dev/render/internal/report"
	"render.gitops.dev/render/internal/source"
	"render.gitops.dev/render/pkg/fn"
)

// DiffBase renders paths as they are now and as they were at the commit ref, and compares the two.
func (f *Fleet) DiffBase(ref string, paths []string) (_ report.Report, problems diag.List) {
	if slices.Contains(paths, source.Stdin) {
		return report.Report{}, diag.From(errors.New("--base needs PATHs in the repository, not standard input"))
	}
	base, err := gitrev.Checkout(ref, paths[0])
	if err != nil {
		return report.Report{}, diag.From(err)
	}
	defer func() { problems = append(problems, diag.From(base.Close())...) }()
	if paths, err = onEitherSide(base, paths); err != nil {
		return report.Report{}, diag.From(err)
	}
	targets, err := f.targets(paths, "", f.apart())
	if err != nil {
		return report.Report{}, diag.From(err)
	}
	r := f.reader(true)
	return f.report(targets, func(t target) ([]diff.Change, diag.List) {
		environment := t.name()
		if len(targets) == 1 {
			environment = ""
		}
		return compare(environment, func() (diff.Side, diag.List) { return f.renderAt(r, ref, base, t) }, func() (diff.Side, diag.List) { return f.render(r, t) })
	})
}

// onEitherSide expands patterns against the base too, so that a deleted overlay is still compared.
func onEitherSide(base *gitrev.Copy, patterns []string) (paths []string, err error) {
	for _, pattern := range patterns {
		old, err := base.Path(pattern)
		if err != nil {
			return nil, err
		}
		found := slices.DeleteFunc(matches(pattern), func(path string) bool { return !exists(path) })
		for _, match := range slices.DeleteFunc(matches(old), func(path string) bool { return !exists(path) }) {
			// A match has as many elements as its pattern, so the same steps lead to it in the work tree.
			steps, _ := filepath.Rel(old, match)
			found = append(found, filepath.Join(pattern, steps))
		}
		if len(found) == 0 {
			return nil, diag.Errorf(pattern, "no such file or directory, now or at the base")
		}
		for _, path := range found {
			paths = append(paths, filepath.Clean(path))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(paths))), nil
}

// render returns a target's objects, or none where its PATHs do not exist on this side.
func (f *Fleet) render(r *source.Reader, t target) (diff.Side, diag.List) {
	side := diff.Side{ByLevel: f.Options.Layout == fn.LayoutFlux}
	if t.paths = slices.DeleteFunc(slices.Clone(t.paths), func(path string) bool { return !exists(path) }); len(t.paths) == 0 {
		return side, nil
	}
	in, opts := f.load(r, t)
	opts.Record = true // as build -o would, though nothing is saved
	result, err := fn.Render(in, opts)
	if err != nil {
		return side, diag.From(err)
	}
	side.Objects = result.Objects
	return side, nil
}

func (f *Fleet) renderAt(r *source.Reader, ref string, base *gitrev.Copy, t target) (diff.Side, diag.List) {
	var old target
	for _, path := range t.paths {
		path, _ = base.Path(path) // onEitherSide has checked it
		old.paths = append(old.paths, path)
	}
	if old.lock = source.LockPath(old.paths[0]); f.Lock != "" {
		var err error
		if old.lock, err = base.Path(t.lock); err != nil {
			return diff.Side{}, diag.From(err)
		}
	}
	side, problems := f.render(r, old)
	inCommit := strings.NewReplacer(base.Dir+string(filepath.Separator), ref+":", base.Dir, ref+":.")
	for i := range problems {
		p := &problems[i]
		if p.File != "" {
			p.File, _ = filepath.Abs(p.File) // kustomize's files are named from here
		}
		p.File, p.Message = inCommit.Replace(p.File), inCommit.Replace(p.Message)
	}
	return side, problems
}
