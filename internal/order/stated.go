package order

import (
	"strconv"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/object"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

const (
	waveField     = "metadata.annotations[" + api.ArgoSyncWave + "]"
	runLevelField = "metadata.annotations[" + api.RunLevel + "]"
)

// stated returns the wave that an object or a Workload asks for.
func stated(o *object.Object) (wave int, from origin, problems diag.List) {
	if level, named := levelOf(o.OrderedAs); named {
		wave = level - object.DefaultLevel
		from = fromFileName
	}
	if text := o.Annotation(api.ArgoSyncWave); text != "" {
		number, err := strconv.ParseInt(text, 10, 32)
		if err != nil {
			problems = o.Warnf(waveField, "is not a whole number, so it counts as wave 0")
			number = 0
		}
		wave = int(number)
		from = fromWave
	}
	field := runLevelField
	text := o.Annotation(api.RunLevel)
	if n := o.Node.Get("spec", "runLevel"); o.GroupKind == object.Workload && n.Str() != "" {
		field = "spec.runLevel"
		text = n.Literal()
	}
	if text == "" {
		return wave, from, problems
	}
	level := object.LevelOfWave(wave)
	asked, err := strconv.Atoi(text)
	switch {
	case err != nil || asked < 0 || asked > object.LastLevel:
		return wave, from, o.Errorf(field, "must be a whole number from 0 to %d", object.LastLevel)
	case asked == level:
		return wave, fromRunLevel, problems
	case from == fromWave:
		return wave, from, o.Errorf(field, "is %d, but the sync wave means level %d; remove one", asked, level)
	case from == fromFileName && o.GroupKind != object.Workload:
		return wave, from, o.Errorf(field, "is %d, but the file's name says level %d; change one", asked, level)
	}
	return asked - object.DefaultLevel, fromRunLevel, problems
}
