package kinds

import (
	"slices"

	"render.gitops.dev/render/internal/yamltree"
)

// Update is one change to an object, with the normal forms of the whole object before and after.
type Update struct {
	yamltree.Change
	Before, After *yamltree.Node
}

// ImmutableField is a field that the API server will not let change.
type ImmutableField struct {
	Path string
	// When limits the rule to some updates. Without it, the field never may change.
	When func(Update) bool
}

func fixed(paths ...string) (fields []ImmutableField) {
	for _, path := range paths {
		fields = append(fields, ImmutableField{Path: path})
	}
	return fields
}

// Refuses reports whether the server refuses an update to an object of this kind.
func (f *Facts) Refuses(u Update) bool {
	return slices.ContainsFunc(f.Immutable, func(field ImmutableField) bool {
		return u.Under(field.Path) && (field.When == nil || field.When(u))
	})
}
