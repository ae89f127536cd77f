package fleet

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/diff"
	"render.gitops.dev/render/internal/gitrev"
	"render.gitops.dev/render/internal/layout"
	"render.gitops.dev/render/internal/report"
	"render.gitops.dev/render/internal/source"
	"render.gitops.dev/render/pkg/fn"
)

// DiffBase renders paths as they are now and as they were where this branch left ref, and compares the two.
func (f *Fleet) DiffBase(ref string, paths []string) (_ report.Report, problems diag.List) {
	if slices.Contains(paths, source.Stdin) {
		return report.Report{}, diag.From(errors.New("--base needs PATHs in the repository, not standard input"))
	}
	sides, err := gitrev.Open(ref, paths[0])
	if err != nil {
		return report.Report{}, diag.From(err)
	}
	defer func() { problems = append(problems, diag.From(sides.Close())...) }()
	prefixes, err := fixedPrefixes(sides, paths)
	if err == nil {
		err = sides.CheckSubmodules(prefixes)
	}
	// Most of a repository's files are rendered output, which seldom is input too. So those are left out,
	// unless they are in a PATH, or a kustomization turns out to fail without them.
	if err == nil {
		_, err = sides.Fill(func(name string) bool { return mayBeInput(name, prefixes) })
	}
	if err != nil {
		return report.Report{}, diag.From(err)
	}
	result, problems := f.diffSides(sides, paths)
	if problems.Failed() {
		if more, err := sides.Fill(func(string) bool { return true }); more && err == nil {
			result, problems = f.diffSides(sides, paths)
		}
	}
	if sides.Note != "" {
		problems = append(problems, diag.Problem{Warning: true, Message: sides.Note})
	}
	return result, problems
}

// fixedPrefixes returns the part of each pattern before its first wildcard, from the top of the repository.
func fixedPrefixes(sides *gitrev.Sides, patterns []string) (prefixes []string, err error) {
	for _, pattern := range patterns {
		name, err := gitrev.Within(sides.Root, pattern)
		if err != nil {
			return nil, err
		}
		prefixes = append(prefixes, strings.TrimSuffix(name[:strings.IndexAny(name+"*", "*?[")], "."))
	}
	return prefixes, nil
}

// mayBeInput judges a run-level file by prefixes alone, so it errs toward copying.
func mayBeInput(name string, prefixes []string) bool {
	return !strings.HasPrefix(filepath.Base(name), "0000_") ||
		slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func (f *Fleet) diffSides(sides *gitrev.Sides, patterns []string) (report.Report, diag.List) {
	paths, err := onEitherSide(sides, patterns)
	if err != nil {
		return report.Report{}, diag.From(err)
	}
	targets, err := f.targets(glob(paths), "", f.apart())
	if err != nil {
		return report.Report{}, diag.From(err)
	}
	r := f.reader()
	result, problems := f.report(targets, len(targets) > 1, func(t target) ([]diff.Change, diag.List) {
		before, problems := f.renderIn(r, sides.Base, t)
		after, more := f.renderIn(r, sides.Now, t)
		problems = append(problems, more...)
		if problems != nil {
			return nil, problems
		}
		return diff.Compare(before, after), nil
	})
	result.Changes = append(changesOfSetup(sides), result.Changes...)
	return result, problems
}

// changesOfSetup looks at every output directory of the base, since a PATH does not say where it is rendered to.
func changesOfSetup(sides *gitrev.Sides) (changes []diff.Change) {
	for _, name := range sides.Base.Files() {
		base := filepath.Base(name)
		dir := filepath.Dir(name)
		if (base == layout.KustomizationFile || base == layout.ImageReferences) && !layout.IsFluxDir(filepath.Base(dir)) {
			changes = append(changes, changeOfSetup(dir, filepath.Join(sides.Base.Dir, dir), filepath.Join(sides.Now.Dir, dir))...)
		}
	}
	return changes
}

// onEitherSide expands patterns against the base too, so that a deleted overlay is still compared.
func onEitherSide(sides *gitrev.Sides, patterns []string) (paths []string, err error) {
	for _, pattern := range patterns {
		before := len(paths)
		for _, side := range []*gitrev.Tree{sides.Base, sides.Now} {
			there, err := side.Path(pattern)
			if err != nil {
				return nil, err
			}
			for _, match := range slices.DeleteFunc(matches(there), isMissing) {
				// A match has as many elements as its pattern, so the same steps lead to it in the work tree.
				steps, _ := filepath.Rel(there, match)
				paths = append(paths, filepath.Join(pattern, steps))
			}
		}
		if len(paths) == before {
			return nil, diag.Errorf(pattern, "no such file or directory, now or at the base")
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(paths))), nil
}

func isMissing(path string) bool { return !exists(path) }

// renderIn renders a target as one side has it, and names the files of any problem as the user knows them.
func (f *Fleet) renderIn(r *source.Reader, side *gitrev.Tree, t target) (diff.Side, diag.List) {
	var there target
	for _, path := range t.paths {
		path, _ = side.Path(path) // onEitherSide has checked it
		there.paths = append(there.paths, path)
	}
	there.lock = source.LockPath(there.paths[0])
	if f.Lock != "" {
		var err error
		if there.lock, err = side.Path(t.lock); err != nil {
			return diff.Side{}, diag.From(err)
		}
	}
	rendered, problems := f.renderForReview(r, there)
	for i := range problems {
		problems[i].File = side.ShownFile(problems[i].File)
		problems[i].Message = side.Shown(problems[i].Message)
	}
	return rendered, problems
}

// renderForReview returns a target's objects, or none where its PATHs do not exist on this side.
func (f *Fleet) renderForReview(r *source.Reader, t target) (diff.Side, diag.List) {
	side := diff.Side{ByLevel: f.Options.Layout == fn.LayoutFlux}
	t.paths = slices.DeleteFunc(t.paths, isMissing)
	if len(t.paths) == 0 {
		return side, nil
	}
	in, opts := f.load(r, t)
	opts.Record = true // as build -o would, though nothing is saved
	opts.Review = true
	opts.SharedImages = true // the other side may be the one that asks for them
	result, err := fn.Render(in, opts)
	if err != nil {
		return side, diag.From(err)
	}
	side.Objects = result.Objects
	side.Unconfirmed = result.Unconfirmed
	side.Lock = result.State()
	side.HasLockFile = opts.Lock != nil
	return side, nil
}
