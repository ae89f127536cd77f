package fleet

import (
	"bytes"
	"path/filepath"
	"slices"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/diff"
	"render.gitops.dev/render/internal/input"
	"render.gitops.dev/render/internal/layout"
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/par"
	"render.gitops.dev/render/internal/tree"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// compareAsIs compares two inputs that were read with SplitOnly. Parsing is most of the cost,
// so the rendered documents that both sides share are parsed only if the others cannot be judged without them.
func compareAsIs(before, after input.Input) ([]diff.Change, diag.List) {
	shared := sharedTexts(before, after)
	isShared := func(c tree.Chunk) bool { return shared[string(c.Text)] }
	// Under Flux the same text in another directory is a change.
	byLevel := before.ByLevel || after.ByLevel
	isOwn := func(c tree.Chunk) bool { return byLevel || !isShared(c) }
	before, after = input.Join("", []input.Input{before, parseSome(before, isOwn)}), input.Join("", []input.Input{after, parseSome(after, isOwn)})
	if !byLevel && diff.NeedsContext(before.Objects, after.Objects) {
		context := parseSome(after, isShared)
		before, after = input.Join("", []input.Input{before, context}), input.Join("", []input.Input{after, context})
	}
	a, problems := asIs(before)
	b, more := asIs(after)
	if problems = append(problems, more...); problems.Failed() {
		return nil, problems.Sorted()
	}
	return diff.Compare(a, b), problems
}

// sharedTexts returns the documents that render wrote and that each side has once.
func sharedTexts(before, after input.Input) map[string]bool {
	counts := map[string][2]int{}
	for side, in := range []input.Input{before, after} {
		for _, text := range in.Unparsed {
			for _, c := range text.Chunks {
				if bytes.Contains(c.Text, []byte(api.ContentHash)) {
					count := counts[string(c.Text)]
					count[side]++
					counts[string(c.Text)] = count
				}
			}
		}
	}
	shared := make(map[string]bool, len(counts))
	for text, count := range counts {
		shared[text] = count == [2]int{1, 1}
	}
	return shared
}

func parseSome(in input.Input, wanted func(tree.Chunk) bool) input.Input {
	return input.Join("", par.Map(in.Unparsed, func(text input.Text) (part input.Input) {
		part.Objects, part.Problems = object.ParseChunks(text.File, slices.DeleteFunc(slices.Clone(text.Chunks), func(c tree.Chunk) bool { return !wanted(c) }))
		return part
	}))
}

func asIs(in input.Input) (diff.Side, diag.List) {
	problems := slices.Concat(in.Problems, object.NewIndex(in.Objects).Duplicates())
	if i := slices.IndexFunc(in.Objects, func(o *object.Object) bool { return o.GroupKind == object.Workload }); i >= 0 {
		problems = append(problems, in.Objects[i].Errorf("", "is not rendered, so its effect on a cluster cannot be judged; build it first, or use render diff --base REF")...)
	}
	for _, o := range in.Objects {
		if in.ByLevel {
			o.Step, _ = layout.StepOfDir(filepath.Base(filepath.Dir(o.File))) // render names these directories
		}
	}
	return diff.Side{Objects: in.Objects, ByLevel: in.ByLevel}, problems
}
