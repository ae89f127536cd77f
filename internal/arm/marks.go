package arm

import (
	"fmt"
	"slices"
	"strings"

	"render.gitops.dev/render/internal/lock"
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
	s.warnf("", "armed for recreation (%s). On the next sync it is deleted and recreated, and all its pods stop at once. %s %s"+
		"Next: commit and sync this change as it is. Only once the cluster has the new StatefulSet, run render settle PATH, in a commit of its own",
		reason, s.fateOfClaims(changes), s.fateOfReplicas())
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
		return "It starts on empty volumes. " +
			"Any old claims are deleted with it if discard was synced before, and else stay behind."
	case s.mode == api.Discard:
		return "Its claims are deleted with it if discard was synced before, and else kept."
	case len(s.entry.Templates()) == 0:
		return "Any claims are kept, at their old size."
	}
	fate := "Its claims are kept" + s.sizeOfClaims()
	if s.entry.HasPolicyFrom(lock.FromOutput) {
		fate = "First make sure that the cluster has whenDeleted: Retain, with " + askTheCluster +
			"; render diff --base calls this data-loss until then. With Retain, its claims stay" + s.sizeOfClaims()
	}
	if slices.ContainsFunc(changes, meaning.Change.RemovesClaimTemplate) {
		fate += " Those of a removed or renamed template are no longer mounted, so the pods start without that data."
	}
	return fate
}

func (s *statefulSet) sizeOfClaims() string {
	switch {
	case len(s.grown) > 0:
		return ", and grow: with this sync under Argo CD, and after render settle under Flux. " +
			"If their storage class cannot expand, set storageChange: recreate. " +
			"To change only the size, with no restart, set storageChange: expand."
	case s.notGrown != "":
		return ", at their old size: " + s.notGrown + "."
	case s.mode == api.Recreate:
		return ", at their old size and class; storageChange: auto or expand grows them."
	}
	return ", at their old size and class."
}

// fateOfReplicas warns that a new StatefulSet does not have the count that its autoscaler had reached.
func (s *statefulSet) fateOfReplicas() string {
	if s.run.Scalers[s.Object] == nil {
		return ""
	}
	fewest, _ := s.run.Scalers.Range(s.Object)
	return fmt.Sprintf("It comes back at its autoscaler's minReplicas, %d, however many it had. ", fewest)
}
