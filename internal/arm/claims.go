package arm

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"render.gitops.dev/render/internal/lock"
	"render.gitops.dev/render/internal/meaning"
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/tree"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// reconcileClaims applies the storage mode to the claim templates, and returns what is left that needs a recreate.
func (s *statefulSet) reconcileClaims() []meaning.Change {
	templates, wanted := s.ClaimTemplates(), s.GrownClaims()
	s.Unannotate(api.ClaimSizes)
	ownNames := make([]string, len(templates))
	var held []growth
	for i, template := range templates {
		// Undo what an earlier pass did, so that this one comes to the same result.
		if size, ok := wanted[object.ClaimName(template)]; ok {
			setSize(template, size)
		}
		if s.mode == api.Discard {
			s.rename(template, strings.TrimSuffix(object.ClaimName(template), s.claimsSuffix()))
		}
		ownNames[i] = object.ClaimName(template)
		if locked := s.lockedTemplate(ownNames[i]); locked != nil {
			s.rename(template, object.ClaimName(locked))
			s.withdrawAbandonment(locked)
			held = append(held, s.holdGrowth(template, locked)...)
		}
	}
	changes := s.entry.Changes(s.Object)
	if len(changes) == 0 {
		s.grow(held)
		s.growLagging(held)
		return nil
	}
	if s.release(held); held != nil {
		changes = s.entry.Changes(s.Object)
	}
	s.growLagging(nil)
	if s.mode == api.Discard && slices.ContainsFunc(changes, altersClaims) {
		suffix := s.claimsSuffix()
		for i, template := range templates {
			s.rename(template, ownNames[i]+suffix)
		}
	}
	return changes
}

func altersClaims(c meaning.Change) bool {
	return c.Under(claimsField) && !strings.Contains(c.Path, "].metadata.") && !strings.HasSuffix(c.Path, "[order]")
}

const digestLength = 8

// claimsSuffix covers all the templates, since a recreate under discard deletes all the claims.
func (s *statefulSet) claimsSuffix() string {
	sum := sha256.New()
	for _, template := range lock.Frozen(s.Node.Get("spec")).Items("volumeClaimTemplates") {
		sum.Write(template.Ensure("spec").AppendYAML([]byte("---\n")))
	}
	return "-" + hex.EncodeToString(sum.Sum(nil))[:digestLength]
}

// baseName takes off the digest that discard may have added.
func baseName(name string) string {
	stem, _ := object.CutDigest(name, digestLength, "0123456789abcdef")
	return stem
}

// lockedTemplate returns the locked template that name stands for, under whatever digest it has.
func (s *statefulSet) lockedTemplate(name string) *tree.Node {
	if locked := object.ClaimNamed(s.entry.Templates(), name); locked != nil {
		return locked
	}
	for _, locked := range s.entry.Templates() {
		if baseName(object.ClaimName(locked)) == name && object.ClaimNamed(s.ClaimTemplates(), object.ClaimName(locked)) == nil {
			return locked
		}
	}
	return nil
}

// rename changes a template's name, and the mounts of it.
func (s *statefulSet) rename(template *tree.Node, name string) {
	old := object.ClaimName(template)
	if old == name {
		return
	}
	template.Ensure("metadata").Set("name", tree.NewString(name))
	for _, containers := range []string{"initContainers", "containers"} {
		for _, uses := range []string{"volumeMounts", "volumeDevices"} {
			s.PodTemplate().Each([]string{"spec", containers, uses, "name"}, func(n *tree.Node) {
				if n.Text == old {
					n.Text = name
				}
			})
		}
	}
}
