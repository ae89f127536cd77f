package statefulset

import (
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/statefulset/lock"
	"render.gitops.dev/render/internal/yamltree"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// growth is a template that is held at its locked size while its claims have a larger one.
type growth struct {
	template *yamltree.Node
	size     resource.Quantity
	// pending says that the cluster is not known to have the size yet.
	pending bool
}

// holdGrowth keeps a template at its locked size while its claims grow.
// It returns nothing where the template may change.
// Claims that have grown stay held in every mode: changing storageChange alone does not recreate the StatefulSet.
func (s *statefulSet) holdGrowth(template, locked *yamltree.Node) []growth {
	name := kube.ClaimName(locked)
	claim := s.entry.Claims[name]
	size := kube.ClaimSize(template)
	lockedSize := kube.ClaimSize(locked)
	isNewSize := size.Cmp(lock.Largest(lockedSize, claim.GrownTo)) != 0
	switch {
	case !isNewSize && claim.GrownTo == nil:
		return nil
	case isNewSize && s.mode != api.Expand:
		return nil
	case isNewSize:
		accepted := s.checkExpansion(name, size, lockedSize)
		if !accepted {
			return nil
		}
	}
	kube.SetClaimSize(template, lockedSize)
	return []growth{{template: template, size: size, pending: isNewSize || claim.Growing}}
}

// checkExpansion reports an error unless the server would let the claims of a template grow to size.
func (s *statefulSet) checkExpansion(name string, size, lockedSize resource.Quantity) bool {
	claim := s.entry.Claims[name]
	largest := lock.Largest(lockedSize, claim.GrownTo, claim.Largest)
	switch {
	case size.Sign() <= 0:
		s.errorf(claimsField, "%s needs a size above zero, and no variable, under storageChange: expand", name)
	case size.Cmp(largest) < 0:
		s.errorf(claimsField, "%s cannot shrink to %s: its claims are recorded at %s, and a claim never shrinks. "+
			"Keep at least that size. If the claims never grew, tell the lock with %s", name, &size, &largest, askTheCluster)
	case claim.Mixed:
		s.errorf(claimsField, "%s cannot expand: its claims date from a template of another class or mode, and the server "+
			"would refuse render's copies. Use storageChange: recreate, and grow each claim with kubectl patch", name)
	default:
		return true
	}
	return false
}

// release gives held templates their real size, since the StatefulSet is recreated anyway.
func (s *statefulSet) release(held []growth) {
	for _, g := range held {
		kube.SetClaimSize(g.template, g.size)
		if g.pending && s.mode == api.Expand {
			s.errorf(claimsField, "%s cannot grow to %s while the StatefulSet is armed by another change: if the growth "+
				"failed, Flux would not bring it back. "+
				"Ship the two apart, with a sync and render settle between them", kube.ClaimName(g.template), g.size.String())
		}
	}
}

// grow emits one claim a replica for each template that is kept at its locked size.
func (s *statefulSet) grow(held []growth) {
	var sizes []string
	for _, g := range held {
		name := kube.ClaimName(g.template)
		sizes = append(sizes, name+"="+g.size.String())
		if s.tracker.Record {
			claim := s.entry.Claims[name]
			claim.GrownTo = &g.size
			claim.Growing = g.pending
			s.entry.Claims[name] = claim
		}
		s.emitClaims(g.template, g.size, s.Replicas())
	}
	if sizes != nil {
		s.Annotate(api.ClaimSizes, strings.Join(sizes, ","))
	}
}
