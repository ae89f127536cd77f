package fleet

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/gitrev"
	"render.gitops.dev/render/internal/layout"
	"render.gitops.dev/render/internal/outdir"
	"render.gitops.dev/render/internal/source"
	"render.gitops.dev/render/pkg/fn"
)

// Stream renders paths together and writes the result to w. It changes no file.
func (f *Fleet) Stream(paths []string, w io.Writer) diag.List {
	targets, err := f.targets(glob(paths), "", false)
	if err != nil {
		return diag.From(err)
	}
	in, opts := f.load(f.reader(), targets[0])
	result, problems := f.renderTarget(targets[0], in, opts)
	if result != nil {
		_, err = result.WriteTo(w)
	}
	return append(problems, diag.FileError("stdout", err)...)
}

// built is what one target should leave on the disk.
type built struct {
	output outdir.Output
	lock   []outdir.Change
	// unusedImages are the names of --image that the target does not ask for.
	unusedImages []string
}

// Build renders paths into the directory or directories that out names, and updates their locks.
func (f *Fleet) Build(paths []string, out string) diag.List {
	paths = glob(paths)
	outputs, locks, problems := f.build(paths, out)
	if problems.Failed() {
		return problems
	}
	problems = append(problems, diag.From(outdir.Apply(outputs, locks))...)
	for _, dir := range orphans(paths, out) {
		problems = append(problems, diag.Problem{Warning: true, File: dir, Message: orphaned})
	}
	return problems
}

func (f *Fleet) build(paths []string, out string) (outputs []outdir.Output, locks []outdir.Change, problems diag.List) {
	targets, err := f.targets(paths, out, hasPlaceholder(out))
	err = cmp.Or(checkOutput(out), err)
	if err != nil {
		return nil, nil, diag.From(err)
	}
	r := f.reader()
	all, problems := each(f, targets, func(t target) (built, diag.List) { return f.buildTarget(r, t, len(targets) > 1) })
	for _, b := range all {
		outputs = append(outputs, b.output)
		locks = append(locks, b.lock...)
	}
	for _, name := range all[0].unusedImages {
		if !slices.ContainsFunc(all, func(b built) bool { return !slices.Contains(b.unusedImages, name) }) {
			problems = append(problems, diag.Errorf("", "the image %q is given, but no imageFrom asks for it in any PATH", name)...)
		}
	}
	if f.Options.Layout == fn.LayoutFlux && f.Files.Flux.HasControllerRights() {
		problems = append(problems, diag.Problem{Warning: true, Message: "the levels do not inherit the service account " +
			"of your Kustomization, so Flux applies them with its own rights; for a tenant, pass --flux-service-account"})
	}
	return outputs, locks, problems
}

func (f *Fleet) buildTarget(r *source.Reader, t target, oneOfSeveral bool) (built, diag.List) {
	in, opts := f.load(r, t)
	if in.Authored && slices.ContainsFunc(t.paths, func(path string) bool { return sameFile(t.out, path) }) {
		return built{}, diag.Errorf(t.out, "is also the input, so the next run would read its own output; choose another directory")
	}
	if danger := source.SetupOf(t.out).DangerOfChangeTo(layout.SetupOf(opts.Layout, f.Files)); danger != nil {
		return built{}, diag.Errorf(t.out, "%s. %s", danger.What, danger.Steps)
	}
	opts.Record = t.lock != ""
	opts.SharedImages = oneOfSeveral
	result, problems := f.renderTarget(t, in, opts)
	if result == nil {
		return built{}, problems
	}
	files, err := result.Files(f.fileOptions(t))
	b := built{output: outdir.Output{Dir: t.out, Files: files}, unusedImages: result.UnusedImages}
	if opts.Record {
		b.lock = outdir.Edit(t.lock, opts.Lock, result.Lock())
	}
	if opts.Lock == nil {
		problems = append(problems, compareWithOutput(t, result.Objects)...)
	}
	return b, append(problems, diag.From(err)...)
}

func sameFile(out, path string) bool {
	a, errA := os.Stat(out)
	b, errB := os.Stat(path)
	return errA == nil && errB == nil && os.SameFile(a, b)
}

// fileOptions works out where Flux will find the target's output.
func (f *Fleet) fileOptions(t target) fn.FileOptions {
	opts := f.Files
	if f.Options.Layout != fn.LayoutFlux {
		return opts
	}
	if opts.Flux.Path != "" {
		opts.Flux.Path, _ = fill(opts.Flux.Path, t.paths[0]) // it has passed for -o
	} else if root, err := gitrev.Root(t.out); err == nil {
		opts.Flux.Path, _ = gitrev.Within(root, t.out) // root was found from it
	} else if opts.Flux.Path = t.out; !filepath.IsLocal(t.out) {
		opts.Flux.Path = filepath.Base(t.out)
	}
	opts.Flux.Path = filepath.ToSlash(filepath.Clean(opts.Flux.Path))
	return opts
}
