package arm

import (
	"slices"

	"render.gitops.dev/render/internal/lock"
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/tree"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// growLagging emits the claims that are smaller than their template: a recreated StatefulSet takes them as they are.
// The claims of the held templates are emitted already.
func (s *statefulSet) growLagging(held []growth) {
	for _, template := range s.ClaimTemplates() {
		locked := object.ClaimNamed(s.entry.Templates(), object.ClaimName(template))
		isHeld := slices.ContainsFunc(held, func(g growth) bool { return g.template == template })
		if locked == nil || isHeld || !s.claimsLag(template, locked) {
			continue
		}
		if obstacle := s.obstacleToGrowth(template, locked); obstacle != "" {
			s.notGrown = obstacle
			continue
		}
		s.emitClaims(template, object.ClaimSize(template), s.claimCount(template))
	}
}

func (s *statefulSet) claimsLag(template, locked *tree.Node) bool {
	size := object.ClaimSize(template)
	lockedSize := object.ClaimSize(locked)
	if size.Sign() <= 0 || lockedSize.Sign() <= 0 {
		return false // a variable, or a slip that validation names
	}
	lagged := s.entry.Claims[object.ClaimName(locked)].Lagging
	switch s.mode {
	case api.Auto:
		return lagged || size.Cmp(lockedSize) > 0
	case api.Expand:
		return lagged
	}
	return false
}

// obstacleToGrowth says why the server would refuse copies of the template in place of the claims, or gives "".
func (s *statefulSet) obstacleToGrowth(template, locked *tree.Node) string {
	claim := s.entry.Claims[object.ClaimName(locked)]
	size := object.ClaimSize(template)
	largest := lock.Largest(object.ClaimSize(locked), claim.GrownTo, claim.Largest)
	switch {
	case claim.Mixed || lock.IsMixedWith(locked, template):
		return "they date from a template of another class or mode, so grow each with kubectl patch"
	case size.Cmp(largest) < 0:
		return "some have " + largest.String() + ", and a claim never shrinks"
	}
	return ""
}

// claimCount returns how many pods surely have a claim. One emitted for any other pod would be an unused volume.
func (s *statefulSet) claimCount(template *tree.Node) int {
	fewest, _ := s.run.Scalers.Range(s.Object)
	if s.hasFixedReplicas() || s.DeletesClaims("whenScaled") {
		return fewest
	}
	return max(fewest, int(s.entry.Claims[object.ClaimName(template)].Count))
}
