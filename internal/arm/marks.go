package arm

import (
	"slices"
	"strings"

	"render.gitops.dev/render/internal/meaning"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// disarm removes the marks of an earlier pass, and leaves alone any that a user wrote.
func (s *statefulSet) disarm() {
	if s.IsArmed() {
		s.ReplaceWhileArmed = s.ReplaceWhileArmed || s.HasSyncOption("Replace=true")
		s.Unannotate(api.ReplaceForce)
		s.Unannotate(api.FluxForce)
		s.RemoveSyncOptions("Force=true", "Replace=true")
	}
}

func (s *statefulSet) arm(changes []meaning.Change) {
	var reasons []string
	for _, c := range changes {
		reasons = append(reasons, c.Summary(c.Field()))
	}
	reason := strings.Join(reasons, "; ")
	if s.checkPolicy(reason); s.problems.Failed() {
		return
	}
	s.checkOptions()
	s.Annotate(api.ReplaceForce, reason)
	if s.Force(); s.ReplaceWhileArmed {
		s.AddSyncOptions("Replace=true")
	}
	s.warnf("", "armed for recreation (%s). On the next sync it is deleted and recreated, and all its pods stop at once. %s "+
		"Next: commit and sync this change as it is. Only once the cluster has the new StatefulSet, run render settle PATH, in a commit of its own",
		reason, s.fateOfClaims(changes))
}

// checkPolicy refuses to force a StatefulSet that takes its claims along. Both appliers delete with cascade.
func (s *statefulSet) checkPolicy(reason string) {
	switch {
	case s.mode == api.Discard, !s.entry.MayHaveClaims() && len(s.ClaimTemplates()) == 0:
	case s.entry.DeletesClaims:
		s.errorf(policyField, "recreating it (%s) would destroy its claims, since the cluster has Delete. "+
			"Undo that change; set Retain, sync and run render settle; then make it again. If the data is disposable, set storageChange: discard", reason)
	case s.DeletesClaims("whenDeleted"):
		s.errorf(policyField, "is Delete, so while it is armed (%s) any failed sync would destroy its claims. "+
			"Keep Retain until after render settle. If the data is disposable, set storageChange: discard", reason)
	}
}

// checkOptions refuses a user's option that would keep an applier from recreating the StatefulSet.
func (s *statefulSet) checkOptions() {
	defeats := func(key, what string) {
		s.errorf("metadata.annotations["+key+"]", "%s would keep this armed StatefulSet from being recreated; remove it", what)
	}
	for _, option := range []string{"Force=false", "ServerSideApply=true"} {
		if s.HasSyncOption(option) {
			defeats(api.ArgoSyncOptions, option)
		}
	}
	if value := s.Annotation(api.FluxForce); value != "" && !strings.EqualFold(value, "enabled") {
		defeats(api.FluxForce, value)
	}
	if value := s.Annotation(api.FluxSSA); strings.EqualFold(value, "IfNotPresent") || strings.EqualFold(value, "Ignore") {
		defeats(api.FluxSSA, value)
	}
}

func (s *statefulSet) fateOfClaims(changes []meaning.Change) string {
	switch {
	case s.mode == api.Discard && slices.ContainsFunc(changes, altersClaims):
		return "It starts on empty volumes. Any old claims are deleted with it if discard was synced before, and else stay behind."
	case s.mode == api.Discard:
		return "Its claims are deleted with it if discard was synced before, and else kept."
	case len(s.entry.Templates()) == 0:
		return "Any claims are kept, at their old size."
	case slices.ContainsFunc(changes, meaning.Change.RemovesClaimTemplate):
		return "Its claims are kept, at their old size, but those of a removed or renamed template are no longer mounted."
	}
	return "Its claims are kept, at their old size and class; storageChange: expand grows them."
}
