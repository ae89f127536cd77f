package fleet

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/diff"
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/report"
	"render.gitops.dev/render/internal/source"
)

// Diff compares two sets of manifests as they are. Two directories of rendered directories are compared one by one.
func (f *Fleet) Diff(before, after string) (report.Report, diag.List) {
	if before == source.Stdin && after == source.Stdin {
		return report.Report{}, diag.From(errors.New("standard input can be read only once"))
	}
	r := f.reader(true)
	r.Parser.Seen = new(sync.Map) // most documents are the same on both sides
	names := slices.Compact(slices.Sorted(slices.Values(append(environments(before), environments(after)...))))
	if names == nil {
		changes, problems := compare("", func() (diff.Side, diag.List) { return asIs(r, before) }, func() (diff.Side, diag.List) { return asIs(r, after) })
		return report.Report{Changes: changes, Environments: 1}, problems
	}
	var targets []target
	for _, name := range names {
		targets = append(targets, target{paths: []string{name}})
	}
	side := func(root, name string) func() (diff.Side, diag.List) {
		return func() (diff.Side, diag.List) {
			if path := filepath.Join(root, name); exists(path) {
				return asIs(r, path)
			} else if in := r.Read(root); len(in.Objects) > 0 || in.Problems != nil {
				return diff.Side{}, append(in.Problems, diag.Errorf(root, "is not a directory of rendered directories, as the other side is")...)
			}
			return diff.Side{}, nil
		}
	}
	return f.report(targets, func(t target) ([]diff.Change, diag.List) {
		return compare(t.name(), side(before, t.name()), side(after, t.name()))
	})
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// environments returns the rendered directories below dir, unless dir is one itself.
func environments(dir string) (names []string) {
	entries, err := os.ReadDir(dir)
	if err != nil || source.IsRendered(dir) || slices.ContainsFunc(entries, func(e os.DirEntry) bool { return source.IsManifest(e.Name()) }) {
		return nil
	}
	for _, e := range entries {
		if path := filepath.Join(dir, e.Name()); e.IsDir() && source.IsRendered(path) {
			names = append(names, e.Name())
		} else if e.IsDir() && e.Name()[0] != '.' {
			for _, inner := range environments(path) {
				names = append(names, filepath.Join(e.Name(), inner))
			}
		}
	}
	return names
}

func asIs(r *source.Reader, path string) (diff.Side, diag.List) {
	in := r.Read(path)
	problems := slices.Concat(in.Problems, object.NewIndex(in.Objects).Duplicates())
	if i := slices.IndexFunc(in.Objects, func(o *object.Object) bool { return o.GroupKind == object.Workload }); i >= 0 {
		problems = append(problems, in.Objects[i].Errorf("", "is not rendered, so its effect on a cluster cannot be judged; build it first, or use render diff --base REF")...)
	}
	for _, o := range in.Objects {
		if in.ByLevel {
			o.Level, _ = strconv.Atoi(filepath.Base(filepath.Dir(o.File))) // render names these directories
		}
	}
	return diff.Side{Objects: in.Objects, ByLevel: in.ByLevel}, problems
}

func compare(environment string, before, after func() (diff.Side, diag.List)) ([]diff.Change, diag.List) {
	a, problems := before()
	b, more := after()
	if problems = append(problems, more...); problems.Failed() {
		return nil, problems.Sorted()
	}
	changes := diff.Compare(a, b)
	for i := range changes {
		changes[i].Environment = filepath.ToSlash(environment)
	}
	return changes, problems
}

func (f *Fleet) report(targets []target, work func(target) ([]diff.Change, diag.List)) (report.Report, diag.List) {
	perTarget, problems := each(f, targets, work)
	changes := slices.Concat(perTarget...)
	diff.Sort(changes)
	return report.Report{Changes: changes, Environments: len(targets)}, problems
}
