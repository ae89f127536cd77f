package arm

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"render.gitops.dev/render/internal/lock"
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/order"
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
	case changed && size.Cmp(largest) < 0:
		s.errorf(claimsField, "%s cannot shrink to %s: its claims are recorded at %s, and a claim never shrinks. Keep at least that size; or, if that growth never shipped, restore the lock from before it", name, size.String(), largest.String())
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

// mostClaims keeps a mistyped replicas from filling the disk.
const mostClaims = 10_000

// grow emits one claim an ordinal for each held template.
func (s *statefulSet) grow(held []growth) {
	if len(held) > 0 && s.Replicas() > mostClaims {
		s.errorf("spec.replicas", "is over the limit of %d for grown claims", mostClaims)
		return
	}
	var sizes []string
	for _, g := range held {
		name := object.ClaimName(g.template)
		if sizes = append(sizes, name+"="+g.size.String()); s.run.Record {
			claim := s.entry.Claims[name]
			claim.GrownTo, claim.Growing = &g.size, g.pending
			s.entry.Claims[name] = claim
		}
		for i := range s.Replicas() {
			s.grown = append(s.grown, s.claim(g, s.Node.Int(0, "spec", "ordinals", "start")+i))
		}
	}
	if sizes != nil {
		s.Annotate(api.ClaimSizes, strings.Join(sizes, ","))
	}
}

// claim is the claim that the controller makes for an ordinal, at the grown size.
func (s *statefulSet) claim(g growth, ordinal int) *object.Object {
	n := g.template.Clone()
	n.Delete("status")
	setSize(n, g.size)
	meta := n.Ensure("metadata")
	meta.Set("name", tree.NewString(fmt.Sprintf("%s-%s-%d", object.ClaimName(g.template), s.Name, ordinal)))
	if s.Namespace != "" {
		meta.Set("namespace", tree.NewString(s.Namespace))
	}
	for _, label := range s.Node.Items("spec", "selector", "matchLabels") {
		meta.Ensure("labels").Set(label.Key, label.Clone())
	}
	claim := object.New(n)
	claim.File, claim.Owner = s.File, s.Owner
	claim.Protect()
	order.Beside(claim, s.Object)
	return claim
}
