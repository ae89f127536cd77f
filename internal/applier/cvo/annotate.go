package cvo

import (
	"slices"
	"strings"

	"render.gitops.dev/render/internal/applier"
	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/kube/kinds"
	"render.gitops.dev/render/internal/output"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

const defaultProfile = "self-managed-high-availability"

// Mark implements applier.Applier. It does nothing under another layout, which the CVO cannot read.
func (Applier) Mark(r *applier.Render) diag.List {
	if r.Layout != Layout {
		return nil
	}
	problems := r.LeaveOutOtherHooks()
	problems = append(problems, mergeImageNames(r.Images, r.Chosen)...)
	problems = append(problems, spreadOverLevels(r.Objects)...)
	problems = append(problems, addDefaultProfile(r.Objects)...)
	for _, o := range r.Objects {
		problems = append(problems, checkFeatureSets(o)...)
		problems = append(problems, refuseWhatItCannotDo(o)...)
		nameJobByRelease(o)
	}
	return problems
}

func refuseWhatItCannotDo(o *kube.Object) diag.List {
	switch {
	case o.IsArmed():
		return o.Errorf("", "must be recreated (%s), which the CVO cannot do; give it a new name, "+
			"or have the operator recreate it", o.Annotation(api.ReplaceForce))
	case o.NeedsDecryption():
		return o.Errorf("", "is encrypted with SOPS, which the CVO cannot read")
	}
	return nil
}

// addDefaultProfile makes sure that the CVO does not skip an object, which it does without a word.
func addDefaultProfile(objects []*kube.Object) (problems diag.List) {
	anyNamespace := func(o *kube.Object) kube.ID { return kube.ID{GroupKind: o.GroupKind, Name: o.Name} }
	inDefault := map[kube.ID]bool{}
	for _, o := range objects {
		if slices.Contains(audienceOf(o).profiles, defaultProfile) {
			inDefault[o.ID] = true
			inDefault[anyNamespace(o)] = true
		}
	}
	for _, o := range objects {
		switch {
		case audienceOf(o).namesProfiles:
		case inDefault[o.ID]:
			const message = "has no profile, and a copy of it has the default one, so the CVO will skip it"
			problems = append(problems, o.Warnf("", message)...)
		default:
			o.Annotate(api.CVOProfilePrefix+defaultProfile, "true")
			o.Delivery.Audience = audienceOf(o)
		}
	}
	return problems
}

// nameJobByRelease gives a Job that must run again the version of its release, which oc fills in.
// The CVO only updates a Job, and the server refuses the next release's images as a change to its template.
func nameJobByRelease(o *kube.Object) {
	const suffix = "-" + SnapshotVersion
	runsAgain := o.Owner != nil || o.IsHook()
	if o.GroupKind == kinds.Job && runsAgain && o.HasName() && !strings.HasSuffix(o.Name, suffix) {
		o.KeptName = output.FileName(o)
		o.Rename(o.Name + suffix)
	}
}
