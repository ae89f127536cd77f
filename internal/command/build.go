package command

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"

	"render.gitops.dev/render/internal/applier"
	"render.gitops.dev/render/internal/applier/appliers"
	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/output"
	"render.gitops.dev/render/internal/source/files"
	"render.gitops.dev/render/internal/source/git"
)

// Stream renders paths together and writes the result to w. It changes no file.
func (r *Runner) Stream(paths []string, w io.Writer) diag.List {
	targets, err := r.targets(glob(paths), "", false)
	if err != nil {
		return diag.From(err)
	}
	in, opts := r.load(r.reader(), targets[0])
	result, problems := r.renderTarget(targets[0], in, opts)
	if result == nil {
		return problems
	}
	_, err = output.WriteStream(w, result.Objects)
	return append(problems, diag.FileError("stdout", err)...)
}

// Build renders paths into the directory or directories that out names, and updates their locks.
func (r *Runner) Build(paths []string, out string) diag.List {
	paths = glob(paths)
	dirs, locks, problems := r.build(paths, out)
	if problems.Failed() {
		return problems
	}
	problems = append(problems, diag.From(output.Apply(dirs, locks))...)
	for _, dir := range orphans(paths, out) {
		problems = append(problems, diag.Warnf(dir, orphaned)...)
	}
	return problems
}

// built is what one target should leave on the disk.
type built struct {
	dir  output.Directory
	lock []output.Change
	// unusedImages are the names of --image that the target does not ask for.
	unusedImages []string
}

func (r *Runner) build(
	paths []string, out string,
) (dirs []output.Directory, locks []output.Change, problems diag.List) {
	targets, err := r.targets(paths, out, hasPlaceholder(out))
	err = cmp.Or(checkOutput(out), err)
	if err != nil {
		return nil, nil, diag.From(err)
	}
	reader := r.reader()
	all, problems := each(r, targets, func(t target) (built, diag.List) {
		return r.buildTarget(reader, t, len(targets) > 1)
	})
	for _, b := range all {
		dirs = append(dirs, b.dir)
		locks = append(locks, b.lock...)
	}
	for _, name := range all[0].unusedImages {
		isUsed := slices.ContainsFunc(all, func(b built) bool { return !slices.Contains(b.unusedImages, name) })
		if !isUsed {
			const message = "the image %q is given, but no imageFrom asks for it in any PATH"
			problems = append(problems, diag.Errorf("", message, name).WithCode(diag.BadConfig)...)
		}
	}
	return dirs, locks, problems
}

func (r *Runner) buildTarget(reader *files.Reader, t target, oneOfSeveral bool) (built, diag.List) {
	in, opts := r.load(reader, t)
	if in.Authored && slices.ContainsFunc(t.paths, func(path string) bool { return sameFile(t.out, path) }) {
		return built{}, diag.Errorf(t.out,
			"is also the input, so the next run would read its own output; choose another directory")
	}
	opts.Record = t.lock != ""
	opts.SharedImages = oneOfSeveral
	result, problems := r.renderTarget(t, in, opts)
	if result == nil {
		return built{}, problems
	}
	wanted, more := result.Files(r.settingsFor(t), r.AllowSecrets)
	problems = slices.Concat(problems, more, refuseNewSetup(t.out, wanted))
	if opts.Lock == nil {
		problems = append(problems, compareWithOutput(t, result.Objects)...)
	}
	b := built{
		dir:          output.Directory{Dir: t.out, Files: wanted, MayOwn: r.layout().OwnsDir},
		unusedImages: result.UnusedImages,
	}
	if opts.Record {
		b.lock = output.Edit(t.lock, opts.Lock, result.LockFile())
	}
	return b, problems
}

// refuseNewSetup stops a change of layout, or of a setting like it, in a directory that an applier may be watching.
func refuseNewSetup(dir string, wanted []output.File) diag.List {
	danger := files.SetupOf(dir).DangerOfChangeTo(appliers.Recognize(applier.DirectoryOf(wanted)))
	if danger == nil {
		return nil
	}
	return diag.Errorf(dir, "%s. %s", danger.What, danger.Steps).WithCode(diag.CannotDeliver)
}

func sameFile(out, path string) bool {
	a, errA := os.Stat(out)
	b, errB := os.Stat(path)
	return errA == nil && errB == nil && os.SameFile(a, b)
}

// settingsFor tells the appliers where in the repository the target's output will be.
func (r *Runner) settingsFor(t target) appliers.Settings {
	settings := r.Options.Appliers
	settings.Locate = func(given string) string {
		if given != "" {
			path, _ := fill(given, t.paths[0]) // it has passed for -o
			return filepath.ToSlash(filepath.Clean(path))
		}
		return filepath.ToSlash(filepath.Clean(pathInRepository(t.out)))
	}
	return settings
}

// pathInRepository guesses, for a directory outside any repository, that the current one stands for the top.
func pathInRepository(dir string) string {
	if root, err := git.Root(dir); err == nil {
		path, _ := git.Within(root, dir) // root was found from it
		return path
	}
	if filepath.IsLocal(dir) {
		return dir
	}
	return filepath.Base(dir)
}
