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

// stated returns the level that an object or a Workload asks for.
func stated(o *object.Object) (level int, from origin, problems diag.List) {
	level = defaultLevel
	if fileLevel, ok := levelOf(o.OrderedAs); ok {
		level, from = fileLevel, fromFileName
	}
	if text := o.Annotation(api.ArgoSyncWave); text != "" {
		wave, err := strconv.ParseInt(text, 10, 32)
		if err != nil {
			problems = o.Warnf(waveField, "is not a whole number, so it counts as wave 0")
		}
		level, from = min(max(int(wave)+defaultLevel, 0), lastLevel), fromWave
	}
	field, text := runLevelField, o.Annotation(api.RunLevel)
	if n := o.Node.Get("spec", "runLevel"); o.GroupKind == object.Workload && n.Str() != "" {
		field, text = "spec.runLevel", n.Literal()
	}
	if text == "" {
		return level, from, problems
	}
	switch asked, err := strconv.Atoi(text); {
	case err != nil || asked < 0 || asked > lastLevel:
		return level, from, o.Errorf(field, "must be a whole number from 0 to %d", lastLevel)
	case asked != level && from == fromWave:
		return level, from, o.Errorf(field, "is %d, but the sync wave means level %d; remove one", asked, level)
	case asked != level && from == fromFileName && o.GroupKind != object.Workload:
		return level, from, o.Errorf(field, "is %d, but the file's name says level %d; change one", asked, level)
	default:
		return asked, fromRunLevel, problems
	}
}
