package runlevel

import (
	"strconv"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/kube/kinds"
	"render.gitops.dev/render/internal/output"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// stated returns the wave that an object or a Workload asks for.
func stated(o *kube.Object) (wave int, from origin, problems diag.List) {
	if level, _, named := output.ParseName(o.KeptName); named {
		wave = level - kube.DefaultLevel
		from = fromFileName
	}
	if o.Delivery.Wave != nil {
		wave = *o.Delivery.Wave
		from = fromWave
	}
	field := kube.AnnotationField(api.RunLevel)
	text := o.Annotation(api.RunLevel)
	if n := o.Node.Get("spec", "runLevel"); o.GroupKind == kinds.Workload && n.Str() != "" {
		field = "spec.runLevel"
		text = n.Literal()
	}
	if text == "" {
		return wave, from, nil
	}
	level := kube.LevelOfWave(wave)
	asked, err := strconv.Atoi(text)
	switch {
	case err != nil || asked < 0 || asked > kube.LastLevel:
		return wave, from, o.Errorf(field, "must be a whole number from 0 to %d", kube.LastLevel)
	case asked == level:
		return wave, fromRunLevel, nil
	case from == fromWave:
		return wave, from, o.Errorf(field, "is %d, but the sync wave means level %d; remove one", asked, level)
	case from == fromFileName && o.GroupKind != kinds.Workload:
		return wave, from, o.Errorf(field, "is %d, but the file's name says level %d; change one", asked, level)
	}
	return asked - kube.DefaultLevel, fromRunLevel, nil
}
