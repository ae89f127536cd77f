package arm

import (
	"slices"

	"render.gitops.dev/render/internal/object"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// HoldClaimsFromFlux keeps Flux from changing any claim while a StatefulSet is armed, and lets it again afterwards.
// Flux deletes an armed StatefulSet during its dry run, so if the server then refused a claim's growth,
// nothing would create the StatefulSet again.
func HoldClaimsFromFlux(objects []*object.Object, grown []GrownClaim) {
	armed := slices.ContainsFunc(objects, (*object.Object).IsArmed)
	madeByController := make(map[object.ID]bool, len(grown))
	for _, claim := range grown {
		madeByController[claim.ID] = true
	}
	for _, o := range objects {
		if o.GroupKind != object.Claim {
			continue
		}
		switch {
		case !armed && o.Annotation(api.HeldFromFlux) != "":
			o.Unannotate(api.HeldFromFlux)
			o.Unannotate(api.FluxSSA)
		case !armed || o.Annotation(api.FluxSSA) != "":
		case madeByController[o.ID]:
			hold(o, "Ignore")
		default:
			hold(o, "IfNotPresent") // a new claim must still be created
		}
	}
}

func hold(claim *object.Object, policy string) {
	claim.Annotate(api.FluxSSA, policy)
	claim.Annotate(api.HeldFromFlux, "until render settle")
}
