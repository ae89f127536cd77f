package object

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/tree"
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
			case o.Node.Str("metadata", "name") == "":
			case first >= 0:
				problems = append(problems, o.Errorf("", "defined twice, also at %s; remove or rename one", copies[first].Where())...)
			case twin >= 0:
				problems = append(problems, o.Warnf("", "is also at %s, and one of the two is a hook. A stream has both; "+
					"a directory has only the one that lasts", copies[twin].Where())...)
			}
		}
	}
	return problems
}

// Where gives the object's file and line.
func (o *Object) Where() string {
	where := cmp.Or(o.Own(make(diag.List, 1))[0].Place(), "another item")
	if o.Owner != nil {
		where += " (from Workload " + o.Owner.Name + ")"
	}
	return where
}

// Profiles returns the CVO profiles that include the object.
func (o *Object) Profiles() (profiles []string) {
	for _, a := range o.Annotations() {
		if profile, ok := strings.CutPrefix(a.Key, api.CVOProfilePrefix); ok && a.Text == "true" {
			profiles = append(profiles, profile)
		}
	}
	return profiles
}

// HasProfile reports whether the object says anything about CVO profiles.
func (o *Object) HasProfile() bool {
	return slices.ContainsFunc(o.Annotations(), func(a *tree.Node) bool { return strings.HasPrefix(a.Key, api.CVOProfilePrefix) })
}

// Variant tells apart the copies of one identity.
func (o *Object) Variant() string {
	variant := strings.Join(o.Profiles(), ",") + " " + o.Annotation(api.CVOFeatureSet)
	return strings.TrimSpace(variant + " " + o.Annotation(api.CVOFeatureGate))
}

// Clashes reports whether two objects of one identity would be in the same cluster at the same time.
func (o *Object) Clashes(other *Object) bool {
	return o.sharesClusterWith(other) && !o.IsHookTwinOf(other)
}

// IsHookTwinOf reports whether Helm would apply two objects of one identity on different occasions.
// Charts do that to give a hook its account or config before the ordinary one exists.
func (o *Object) IsHookTwinOf(other *Object) bool {
	if o.Group == api.Group || o.GroupKind == StatefulSet || o.Owner != nil || other.Owner != nil {
		return false
	}
	return (o.IsHook() || other.IsHook()) && !overlap(o.hookEvents(), other.hookEvents()) && o.sharesClusterWith(other)
}

// FeatureSets returns the CVO feature sets that the object is limited to.
func (o *Object) FeatureSets() []string { return commaList(o.Annotation(api.CVOFeatureSet)) }

func (o *Object) sharesClusterWith(other *Object) bool {
	sameSets := o.FeatureSets() == nil || other.FeatureSets() == nil || overlap(o.FeatureSets(), other.FeatureSets())
	sameProfiles := overlap(o.Profiles(), other.Profiles()) || (!o.HasProfile() && !other.HasProfile())
	return sameSets && sameProfiles && !o.needsGateOffIn(other) && !other.needsGateOffIn(o)
}

// needsGateOffIn reports whether o needs a feature gate that other, by a dash before its name, needs to be off.
func (o *Object) needsGateOffIn(other *Object) bool {
	theirs := commaList(other.Annotation(api.CVOFeatureGate))
	return slices.ContainsFunc(commaList(o.Annotation(api.CVOFeatureGate)), func(gate string) bool {
		return slices.Contains(theirs, "-"+gate)
	})
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(s string) bool { return slices.Contains(b, s) })
}

// CompareCopies orders objects of one name by namespace, then by all that tells copies apart.
func CompareCopies(a, b *Object) int {
	if c := cmp.Or(strings.Compare(a.Namespace, b.Namespace), a.Compare(b.ID)); c != 0 {
		return c
	}
	return cmp.Or(strings.Compare(a.Variant(), b.Variant()), bytes.Compare(a.Node.AppendYAML(nil), b.Node.AppendYAML(nil)))
}
