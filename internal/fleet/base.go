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
	base, err := gitrev.Open(ref, paths[0])
	if err != nil {
		return report.Report{}, diag.From(err)
	}
	defer func() { problems = append(problems, diag.From(base.Close())...) }()
	// Most of a repository's files are rendered output, which seldom is input too. So those are left out,
	// unless they are in a PATH, or a kustomization turns out to fail without them.
	if _, err := base.Fill(notOutput(base, paths)); err != nil {
		return report.Report{}, diag.From(err)
	}
	result, problems := f.diffCopy(ref, base, paths)
	if problems.Failed() {
		if more, err := base.Fill(func(string) bool { return true }); more && err == nil {
			return f.diffCopy(ref, base, paths)
		}
	}
	return result, problems
}

// notOutput judges a run-level file by the part of each pattern before its first wildcard, so it errs toward copying.
func notOutput(base *gitrev.Copy, patterns []string) func(string) bool {
	var prefixes []string
	for _, pattern := range patterns {
		path, _ := base.Path(pattern) // onEitherSide reports one that is outside
		prefixes = append(prefixes, path[:strings.IndexAny(path+"*", "*?[")])
	}
	return func(path string) bool {
		return !strings.HasPrefix(filepath.Base(path), "0000_") || slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(path, prefix) })
	}
}

func (f *Fleet) diffCopy(ref string, base *gitrev.Copy, paths []string) (report.Report, diag.List) {
	paths, err := onEitherSide(base, paths)
	if err != nil {
		return report.Report{}, diag.From(err)
	}
	targets, err := f.targets(glob(paths), "", f.apart())
	if err != nil {
		return report.Report{}, diag.From(err)
	}
	r := f.reader()
	return f.report(targets, len(targets) > 1, func(t target) ([]diff.Change, diag.List) {
		before, problems := f.renderAt(r, ref, base, t)
		after, more := f.render(r, t)
		if problems = append(problems, more...); problems != nil {
			return nil, problems
		}
		return diff.Compare(before, after), nil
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
