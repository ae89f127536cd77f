package layout

import (
	"maps"
	"slices"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/object"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// stepsOf returns the steps that objects have, in order.
func stepsOf(objects []*object.Object) []object.Step {
	seen := map[object.Step]bool{}
	for _, o := range objects {
		seen[o.Step] = true
	}
	return slices.SortedFunc(maps.Keys(seen), object.Step.Compare)
}

// spreadOverLevels gives hooks, and waves outside the range of levels, levels of their own.
// The CVO knows only the level in a file's name. An ordinary level moves only to make room.
func spreadOverLevels(objects []*object.Object) diag.List {
	steps := stepsOf(objects)
	if len(steps) > object.LastLevel+1 {
		return diag.Errorf("", "there are %d distinct waves and hook weights, and only %d levels", len(steps), object.LastLevel+1)
	}
	levels := make([]int, len(steps))
	for i, step := range steps {
		switch {
		case step.Phase == object.During:
			levels[i] = object.LevelOfWave(step.Wave)
		case step.Phase == object.After && i > 0:
			levels[i] = max(levels[i-1]+1, object.DefaultLevel)
		default:
			levels[i] = object.DefaultLevel
		}
	}
	ceiling := object.LastLevel
	for i := range slices.Backward(levels) {
		levels[i] = min(levels[i], ceiling)
		ceiling = levels[i] - 1
	}
	for i := range levels {
		levels[i] = max(levels[i], i)
	}
	for _, o := range objects {
		i, _ := slices.BinarySearchFunc(steps, o.Step, object.Step.Compare)
		if o.OrderedAs == "" && o.Level != levels[i] {
			o.Level = levels[i]
			o.Unannotate(api.RunLevel) // a later pass would find that it differs from the file's name
		}
	}
	return nil
}
