package arm

import (
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"render.gitops.dev/render/internal/lock"
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/tree"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// growth is a template that is held at its locked size while its claims have a larger one.
type growth struct {
	template *tree.Node
	size     resource.Quantity
	// pending says that the cluster is not known to have the size yet.
	pending bool
}

func setSize(claim *tree.Node, size resource.Quantity) {
	claim.Ensure("spec", "resources", "requests").Set("storage", tree.NewString(size.String()))
}

// holdGrowth keeps a grown template at its locked size. Claims that have grown stay so in every mode,
// so that a switch of mode arms nothing.
func (s *statefulSet) holdGrowth(template, locked *tree.Node) []growth {
	name, size, lockedSize := object.ClaimName(locked), object.ClaimSize(template), object.ClaimSize(locked)
	claim := s.entry.Claims[name]
	current, largest := lock.Largest(lockedSize, claim.GrownTo), lock.Largest(lockedSize, claim.GrownTo, claim.Largest)
	switch changed := size.Cmp(current) != 0; {
	case changed && s.mode != api.Expand, !changed && claim.GrownTo == nil:
		return nil
	case changed && size.Sign() <= 0:
		s.errorf(claimsField, "%s needs a size above zero, and no variable, under storageChange: expand", name)
		return nil
	case changed && size.Cmp(largest) < 0:
		s.errorf(claimsField, "%s cannot shrink to %s: its claims are recorded at %s, and a claim never shrinks. "+
			"Keep at least that size. If the claims never grew, tell the lock with %s", name, size.String(), largest.String(), askTheCluster)
		return nil
	case changed && claim.Mixed:
		s.errorf(claimsField, "%s cannot expand: its claims date from a template of another class or mode, and the server would refuse render's copies. "+
			"Use storageChange: recreate, and grow each claim with kubectl patch", name)
		return nil
	default:
		setSize(template, lockedSize)
		return []growth{{template, size, changed || claim.Growing}}
	}
}

// release gives held templates their real size, since the StatefulSet is recreated anyway.
func (s *statefulSet) release(held []growth) {
	for _, g := range held {
		if setSize(g.template, g.size); g.pending && s.mode == api.Expand {
			s.errorf(claimsField, "%s cannot grow to %s while the StatefulSet is armed by another change: if the growth failed, Flux would not bring it back. "+
				"Ship the two apart, with a sync and render settle between them", object.ClaimName(g.template), g.size.String())
		}
	}
}

// grow emits one claim an ordinal for each held template.
func (s *statefulSet) grow(held []growth) {
	var sizes []string
	for _, g := range held {
		name := object.ClaimName(g.template)
		if sizes = append(sizes, name+"="+g.size.String()); s.run.Record {
			claim := s.entry.Claims[name]
			claim.GrownTo, claim.Growing = &g.size, g.pending
			s.entry.Claims[name] = claim
		}
		s.emitClaims(g.template, g.size, s.Replicas())
	}
	if sizes != nil {
		s.Annotate(api.ClaimSizes, strings.Join(sizes, ","))
	}
}
