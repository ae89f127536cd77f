package command

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"render.gitops.dev/render/internal/applier/appliers"
	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/output"
	"render.gitops.dev/render/internal/pipeline"
	"render.gitops.dev/render/internal/review"
	"render.gitops.dev/render/internal/review/report"
	"render.gitops.dev/render/internal/source/files"
	"render.gitops.dev/render/internal/source/git"
)

// DiffBase renders paths as they are now and as they were where this branch left ref, and compares the two.
func (r *Runner) DiffBase(ref string, paths []string) (_ report.Report, problems diag.List) {
	if slices.Contains(paths, files.Stdin) {
		return report.Report{}, diag.From(errors.New("--base needs PATHs in the repository, not standard input"))
	}
	sides, err := git.Open(ref, paths[0])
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
	result, problems := r.diffSides(sides, paths)
	if problems.Failed() {
		if more, err := sides.Fill(func(string) bool { return true }); more && err == nil {
			result, problems = r.diffSides(sides, paths)
		}
	}
	if sides.Note != "" {
		problems = append(problems, diag.Problem{Warning: true, Message: sides.Note})
	}
	return result, problems
}

// fixedPrefixes returns the part of each pattern before its first wildcard, from the top of the repository.
func fixedPrefixes(sides *git.Sides, patterns []string) (prefixes []string, err error) {
	for _, pattern := range patterns {
		name, err := git.Within(sides.Root, pattern)
		if err != nil {
			return nil, err
		}
		prefixes = append(prefixes, strings.TrimSuffix(name[:strings.IndexAny(name+"*", "*?[")], "."))
	}
	return prefixes, nil
}

// mayBeInput judges a run-level file by prefixes alone, so it errs toward copying.
func mayBeInput(name string, prefixes []string) bool {
	return !strings.HasPrefix(filepath.Base(name), output.RunLevelPrefix) ||
		slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func (r *Runner) diffSides(sides *git.Sides, patterns []string) (report.Report, diag.List) {
	paths, err := onEitherSide(sides, patterns)
	if err != nil {
		return report.Report{}, diag.From(err)
	}
	targets, err := r.targets(glob(paths), "", r.apart())
	if err != nil {
		return report.Report{}, diag.From(err)
	}
	reader := r.reader()
	result, problems := r.report(targets, len(targets) > 1, func(t target) ([]review.Change, diag.List) {
		before, problems := r.renderIn(reader, sides.Base, t)
		after, more := r.renderIn(reader, sides.Now, t)
		problems = append(problems, more...)
		if problems != nil {
			return nil, problems
		}
		return review.Compare(before, after), nil
	})
	result.Changes = append(changesOfSetup(sides), result.Changes...)
	return result, problems
}

// changesOfSetup looks at every output directory of the base, since a PATH does not say where it is rendered to.
func changesOfSetup(sides *git.Sides) (changes []review.Change) {
	outputs := map[string]bool{}
	for _, name := range sides.Base.Files() {
		if !strings.HasPrefix(filepath.Base(name), output.RunLevelPrefix) {
			continue
		}
		dir := filepath.Dir(name)
		if appliers.IsLayoutDir(filepath.Base(dir)) {
			dir = filepath.Dir(dir)
		}
		outputs[dir] = true
	}
	for _, dir := range slices.Sorted(maps.Keys(outputs)) {
		changes = append(changes,
			changeOfSetup(dir, filepath.Join(sides.Base.Dir, dir), filepath.Join(sides.Now.Dir, dir))...)
	}
	return changes
}

// onEitherSide expands patterns against the base too, so that a deleted overlay is still compared.
func onEitherSide(sides *git.Sides, patterns []string) (paths []string, err error) {
	for _, pattern := range patterns {
		before := len(paths)
		for _, side := range []*git.Tree{sides.Base, sides.Now} {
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
func (r *Runner) renderIn(reader *files.Reader, side *git.Tree, t target) (review.Side, diag.List) {
	var there target
	for _, path := range t.paths {
		path, _ = side.Path(path) // onEitherSide has checked it
		there.paths = append(there.paths, path)
	}
	there.lock = files.LockPath(there.paths[0])
	if r.Lock != "" {
		var err error
		there.lock, err = side.Path(t.lock)
		if err != nil {
			return review.Side{}, diag.From(err)
		}
	}
	rendered, problems := r.renderForReview(reader, there)
	for i := range problems {
		problems[i].File = side.ShownFile(problems[i].File)
		problems[i].Message = side.Shown(problems[i].Message)
	}
	return rendered, problems
}

// renderForReview returns a target's objects, or none where its PATHs do not exist on this side.
func (r *Runner) renderForReview(reader *files.Reader, t target) (review.Side, diag.List) {
	t.paths = slices.DeleteFunc(t.paths, isMissing)
	if len(t.paths) == 0 {
		return review.Side{Layout: r.layout().Layout}, nil
	}
	in, opts := r.load(reader, t)
	result, problems := pipeline.Run(in, opts.ForReview())
	if result == nil {
		return review.Side{}, problems
	}
	return review.Rendered(result), nil
}
