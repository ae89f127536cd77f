package object

import (
	"slices"
	"strings"

	"render.gitops.dev/render/internal/tree"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// isSecret also takes a misspelt Secret, and one inside another object, such as an OpenShift Template.
func (o *Object) isSecret(n *tree.Node) bool {
	return n.Kind == tree.Map && strings.EqualFold(n.Str("kind"), Secret.Kind) &&
		((n == o.Node && o.Group == "") || (n.Str("apiVersion") == "v1" && (n.Get("data") != nil || n.Get("stringData") != nil)))
}

// HoldsSecret reports whether the object is, or has in it, a Secret.
func (o *Object) HoldsSecret() bool { return o.Node.Find(o.isSecret) != nil }

// HasPlainSecret reports whether a Secret in the object has a value that anyone can read.
// Any field but the harmless ones counts, so that a misspelt stringData does too.
func (o *Object) HasPlainSecret() bool {
	plain := func(n *tree.Node) bool { return n.Str() != "" && (!o.IsSOPS() || !strings.HasPrefix(n.Text, "ENC[")) }
	return o.Node.Find(func(secret *tree.Node) bool {
		return o.isSecret(secret) && slices.ContainsFunc(secret.Kids, func(field *tree.Node) bool {
			if field.Key == "metadata" {
				field = field.Get("annotations", api.LastApplied)
			} else if slices.Contains([]string{"apiVersion", "kind", "type", "immutable", "sops"}, field.Key) {
				return false
			}
			return field.Find(plain) != nil
		})
	}) != nil
}
