package statefulset

import (
	"slices"

	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/statefulset/lock"
	"render.gitops.dev/render/internal/yamltree"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// growUndersizedClaims emits the claims that are smaller than their template:
// a recreated StatefulSet takes them as they are.
// The claims of the held templates are emitted already.
func (s *statefulSet) growUndersizedClaims(held []growth) {
	for _, template := range s.ClaimTemplates() {
		locked := kube.ClaimNamed(s.entry.Templates(), kube.ClaimName(template))
		isHeld := slices.ContainsFunc(held, func(g growth) bool { return g.template == template })
		if locked == nil || isHeld || !s.claimsLag(template, locked) {
			continue
		}
		if obstacle := s.obstacleToGrowth(template, locked); obstacle != "" {
			s.notGrown = obstacle
			continue
		}
		s.emitClaims(template, kube.ClaimSize(template), s.claimCount(template))
	}
}

func (s *statefulSet) claimsLag(template, locked *yamltree.Node) bool {
	size := kube.ClaimSize(template)
	lockedSize := kube.ClaimSize(locked)
	if size.Sign() <= 0 || lockedSize.Sign() <= 0 {
		return false // a variable, or an invalid size that validation reports
	}
	lagged := s.entry.Claims[kube.ClaimName(locked)].Lagging
	switch s.mode {
	case api.Auto:
		return lagged || size.Cmp(lockedSize) > 0
	case api.Expand:
		return lagged
	}
	return false
}

// obstacleToGrowth says why the server would refuse copies of the template in place of the claims, or gives "".
func (s *statefulSet) obstacleToGrowth(template, locked *yamltree.Node) string {
	claim := s.entry.Claims[kube.ClaimName(locked)]
	size := kube.ClaimSize(template)
	largest := lock.Largest(kube.ClaimSize(locked), claim.GrownTo, claim.Largest)
	switch {
	case claim.Mixed || lock.IsMixedWith(locked, template):
		return "they date from a template of another class or mode, so grow each with kubectl patch"
	case size.Cmp(largest) < 0:
		return "some have " + largest.String() + ", and a claim never shrinks"
	}
	return ""
}

// claimCount returns how many pods surely have a claim. One emitted for any other pod would be an unused volume.
func (s *statefulSet) claimCount(template *yamltree.Node) int {
	fewest, _ := s.tracker.Scalers.Range(s.Object)
	if s.hasFixedReplicas() || s.DeletesClaims("whenScaled") {
		return fewest
	}
	return max(fewest, int(s.entry.Claims[kube.ClaimName(template)].Count))
}
