package kube

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/kube/kinds"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// Index finds objects by identity. An identity has several objects where they are for different clusters.
type Index map[ID][]*Object

// NewIndex indexes objects.
func NewIndex(objects []*Object) Index {
	index := make(Index, len(objects))
	for i, o := range objects {
		if others, ok := index[o.ID]; ok {
			index[o.ID] = append(others, o)
		} else {
			index[o.ID] = objects[i : i+1 : i+1]
		}
	}
	return index
}

// Duplicates reports each object that would reach the same cluster as an earlier one of its identity.
func (index Index) Duplicates() (problems diag.List) {
	for _, copies := range index {
		for i, o := range copies[1:] {
			first := slices.IndexFunc(copies[:i+1], o.Clashes)
			twin := slices.IndexFunc(copies[:i+1], o.IsHookTwinOf)
			switch {
			case !o.HasName():
			case first >= 0:
				problems = append(problems,
					o.Errorf("", "defined twice, also at %s; remove or rename one", copies[first].Where())...)
			case twin >= 0:
				problems = append(problems, o.Warnf("", "is also at %s, and one of the two is a hook. A stream has both; "+
					"a directory has only the one that lasts, "+
					"so under Argo CD a PreSync hook that needs it waits at the first install", copies[twin].Where())...)
			}
		}
	}
	return problems
}

// Where gives the object's file and line.
func (o *Object) Where() string {
	where := cmp.Or(o.Errorf("", "")[0].Location(), "another item")
	if o.Owner != nil {
		where += " (from Workload " + o.Owner.Name + ")"
	}
	return where
}

// Variant tells apart the copies of one identity.
func (o *Object) Variant() string {
	if o.Delivery.Audience == nil {
		return ""
	}
	return o.Delivery.Audience.String()
}

// Clashes reports whether two objects of one identity would be in the same cluster at the same time.
func (o *Object) Clashes(other *Object) bool {
	return o.sharesClusterWith(other) && !o.IsHookTwinOf(other)
}

// IsHookTwinOf reports whether Helm would apply two objects of one identity on different occasions.
// Charts do that to give a hook its account or config before the ordinary one exists.
func (o *Object) IsHookTwinOf(other *Object) bool {
	if o.Group == api.Group || o.GroupKind == kinds.StatefulSet || o.Owner != nil || other.Owner != nil {
		return false
	}
	if o.IsHook() && other.IsHook() {
		theirs := other.Delivery.Hook.Events
		shareEvent := slices.ContainsFunc(o.Delivery.Hook.Events, func(event string) bool {
			return slices.Contains(theirs, event)
		})
		return !shareEvent && o.sharesClusterWith(other)
	}
	return (o.IsHook() || other.IsHook()) && o.sharesClusterWith(other)
}

func (o *Object) sharesClusterWith(other *Object) bool {
	switch {
	case o.Delivery.Audience != nil:
		return o.Delivery.Audience.Overlaps(other.Delivery.Audience)
	case other.Delivery.Audience != nil:
		return other.Delivery.Audience.Overlaps(nil)
	}
	return true
}

// CompareCopies orders objects of one name by namespace, then by all that tells copies apart.
func CompareCopies(a, b *Object) int {
	if c := cmp.Or(strings.Compare(a.Namespace, b.Namespace), a.Compare(b.ID)); c != 0 {
		return c
	}
	return cmp.Or(strings.Compare(a.Variant(), b.Variant()), bytes.Compare(a.Node.AppendYAML(nil), b.Node.AppendYAML(nil)))
}
