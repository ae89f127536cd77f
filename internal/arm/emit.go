package arm

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/resource"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/order"
	"render.gitops.dev/render/internal/tree"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// mostClaims keeps a mistyped replicas from filling the disk.
const mostClaims = 10_000

// GrownClaim is a claim that the StatefulSet controller has made, at the size that it should have.
type GrownClaim struct {
	*object.Object
	// Required says that the user has asked for expand, so a smaller claim of the same name is an error.
	Required bool
}

// emitClaims adds the claims of the first count pods.
func (s *statefulSet) emitClaims(template *tree.Node, size resource.Quantity, count int) {
	if count > mostClaims {
		s.errorf("spec.replicas", "is over the limit of %d for grown claims", mostClaims)
		return
	}
	for i := range count {
		s.grown = append(s.grown, GrownClaim{s.claim(template, size, s.FirstOrdinal()+i), s.mode == api.Expand})
	}
}

func (s *statefulSet) claim(template *tree.Node, size resource.Quantity, ordinal int) *object.Object {
	n := template.Clone()
	n.Delete("status")
	setSize(n, size)
	meta := n.Ensure("metadata")
	meta.Set("name", tree.NewString(fmt.Sprintf("%s-%s-%d", object.ClaimName(template), s.Name, ordinal)))
	if s.Namespace != "" {
		meta.Set("namespace", tree.NewString(s.Namespace))
	}
	for _, label := range s.Node.Items("spec", "selector", "matchLabels") {
		meta.Ensure("labels").Set(label.Key, label.Clone())
	}
	claim := object.New(n)
	claim.File = s.File
	claim.Owner = s.Owner
	claim.Protect()
	if substitute := s.Annotation(api.FluxSubstitute); substitute != "" {
		claim.Annotate(api.FluxSubstitute, substitute)
	}
	order.Beside(claim, s.Object)
	return claim
}

// NewClaims returns those of grown that the input lacks. Rendered output has them already, and so may a user.
func NewClaims(grown []GrownClaim, input object.Index) (claims []*object.Object, problems diag.List) {
	for _, claim := range grown {
		if input[claim.ID] == nil {
			claims = append(claims, claim.Object)
			continue
		}
		own := input[claim.ID][0]
		size := object.ClaimSize(claim.Node)
		if size.Cmp(object.ClaimSize(own.Node)) <= 0 {
			continue
		}
		const field = "spec.resources.requests.storage"
		if claim.Required {
			problems = append(problems, own.Errorf(field, "must be %s, since its StatefulSet's claims are expanded to that", &size)...)
		} else {
			problems = append(problems, own.Warnf(field, "is below its StatefulSet's %s; render grows no claim that you define", &size)...)
		}
	}
	return claims, problems
}
