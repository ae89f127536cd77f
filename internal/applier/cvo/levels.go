package cvo

import (
	"slices"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/kube"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// spreadOverLevels gives hooks, and waves outside the range of levels, levels of their own.
// The CVO knows only the level in a file's name. An ordinary level moves only to make room.
func spreadOverLevels(objects []*kube.Object) diag.List {
	steps := kube.StepsOf(objects)
	if len(steps) > kube.LastLevel+1 {
		return diag.Errorf("", "there are %d distinct waves and hook weights, and only %d levels", len(steps),
			kube.LastLevel+1)
	}
	levels := make([]int, len(steps))
	for i, step := range steps {
		switch {
		case step.Phase == kube.During:
			levels[i] = kube.LevelOfWave(step.Wave)
		case step.Phase == kube.After && i > 0:
			levels[i] = max(levels[i-1]+1, kube.DefaultLevel)
		default:
			levels[i] = kube.DefaultLevel
		}
	}
	ceiling := kube.LastLevel
	for i := range slices.Backward(levels) {
		levels[i] = min(levels[i], ceiling)
		ceiling = levels[i] - 1
	}
	for i := range levels {
		levels[i] = max(levels[i], i)
	}
	for _, o := range objects {
		i, _ := slices.BinarySearchFunc(steps, o.Step, kube.Step.Compare)
		if o.KeptName == "" && o.Level != levels[i] {
			o.Level = levels[i]
			o.Unannotate(api.RunLevel) // a later pass would find that it differs from the file's name
		}
	}
	return nil
}
