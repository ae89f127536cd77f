package cvo

import (
	"slices"
	"strings"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/kube"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// audience is the OpenShift clusters that get an object.
type audience struct {
	// namesProfiles says that the object has something to say about profiles, even if it is in none.
	namesProfiles bool
	profiles      []string
	featureSets   []string
	// gates must all be on, but for those with a dash before their name, which must be off.
	gates []string
	// limits is the text of the annotations for featureSets and gates.
	limits string
}

func audienceOf(o *kube.Object) (a audience) {
	for _, annotation := range o.Annotations() {
		profile, isProfile := strings.CutPrefix(annotation.Key, api.CVOProfilePrefix)
		a.namesProfiles = a.namesProfiles || isProfile
		if isProfile && annotation.Text == "true" {
			a.profiles = append(a.profiles, profile)
		}
	}
	a.featureSets = o.ListAnnotation(api.CVOFeatureSet)
	a.gates = o.ListAnnotation(api.CVOFeatureGate)
	if a.featureSets != nil || a.gates != nil {
		a.limits = o.Annotation(api.CVOFeatureSet) + " " + o.Annotation(api.CVOFeatureGate)
	}
	return a
}

// String is part of the name of a file that holds one of several copies.
func (a audience) String() string {
	return strings.TrimSpace(strings.Join(a.profiles, ",") + " " + a.limits)
}

// Overlaps implements kube.Audience.
func (a audience) Overlaps(other kube.Audience) bool {
	b, _ := other.(audience) // nil stands for the zero value
	sameSets := a.featureSets == nil || b.featureSets == nil || overlap(a.featureSets, b.featureSets)
	sameProfiles := overlap(a.profiles, b.profiles) || (!a.namesProfiles && !b.namesProfiles)
	return sameSets && sameProfiles && !a.needsGateOffIn(b) && !b.needsGateOffIn(a)
}

func (a audience) needsGateOffIn(other audience) bool {
	return slices.ContainsFunc(a.gates, func(gate string) bool { return slices.Contains(other.gates, "-"+gate) })
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(s string) bool { return slices.Contains(b, s) })
}

// knownFeatureSets are those of the CVO. It skips a manifest that names any other.
var knownFeatureSets = []string{"CustomNoUpgrade", "Default", "DevPreviewNoUpgrade", "OKD", "TechPreviewNoUpgrade"}

func checkFeatureSets(o *kube.Object) (problems diag.List) {
	a := audienceOf(o)
	field := kube.AnnotationField(api.CVOFeatureSet)
	for _, name := range a.featureSets {
		if !slices.Contains(knownFeatureSets, name) {
			problems = append(problems, o.Errorf(field, "the CVO knows no feature set %q, and would never apply "+
				"the object; the sets are: %s", name, diag.Choices(knownFeatureSets))...)
		}
	}
	if a.featureSets != nil && a.gates != nil {
		problems = append(problems, o.Errorf(field, "cannot go with %s; keep one", api.CVOFeatureGate)...)
	}
	return problems
}

// ReleaseAnnotations returns the annotations for a Workload's release field.
func ReleaseAnnotations(r *api.Release) map[string]string {
	if r == nil {
		return nil
	}
	annotations := map[string]string{}
	for _, profile := range r.Profiles {
		annotations[api.CVOProfilePrefix+profile] = "true"
	}
	if len(r.Capabilities) > 0 {
		annotations[api.CVOCapability] = strings.Join(r.Capabilities, "+")
	}
	if len(r.FeatureSets) > 0 {
		annotations[api.CVOFeatureSet] = strings.Join(r.FeatureSets, ",")
	}
	return annotations
}
