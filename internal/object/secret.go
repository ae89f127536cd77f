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
func (o *Object) HasPlainSecret() bool {
	plain := func(n *tree.Node) bool { return n.Str() != "" && (!o.IsSOPS() || !strings.HasPrefix(n.Text, "ENC[")) }
	if !o.isSecret(o.Node) {
		// Inside another object, a value may be only a placeholder.
		literal := func(n *tree.Node) bool {
			return plain(n) && !strings.Contains(n.Text, "${") && !strings.Contains(n.Text, "{{")
		}
		return o.Node.Find(func(n *tree.Node) bool {
			return o.isSecret(n) && slices.ContainsFunc(slices.Concat(n.Items("data"), n.Items("stringData")), literal)
		}) != nil
	}
	// Any field but the harmless ones counts, so that a misspelt stringData does too.
	return slices.ContainsFunc(o.Node.Kids, func(field *tree.Node) bool {
		if field.Key == "metadata" {
			return field.Get("annotations", api.LastApplied).Find(plain) != nil
		}
		return !slices.Contains([]string{"apiVersion", "kind", "type", "immutable", "sops"}, field.Key) && field.Find(plain) != nil
	})
}
