package lock

import (
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// PolicySource says how the lock knows a StatefulSet's retention policy.
// A manifest that leaves the policy out does not undo a Delete that another tool has set.
type PolicySource string

// The sources of a policy.
const (
	// Assumed means that no rendered output is known to have spelled the policy out.
	Assumed PolicySource = ""
	// FromOutput means that rendered output spells it out, but may not have been synced.
	FromOutput PolicySource = "output"
	// FromSettle means that the user has said that the cluster has it.
	FromSettle PolicySource = "settle"
	// FromCluster means that the cluster was seen to have it.
	FromCluster PolicySource = "cluster"
	// Foreign means that the cluster was seen to have a Delete that the render does not ask for.
	// Only another look at the cluster can take that back.
	Foreign PolicySource = "foreign"
)

// isObserved reports whether the policy comes from a look at the cluster.
func (p PolicySource) isObserved() bool { return p == FromCluster || p == Foreign }

// MayBeAdopted reports whether another tool may have made the StatefulSet, with claims and a policy of its own.
// One with render's own selector was made from a Workload.
func (e *Entry) MayBeAdopted() bool {
	return len(e.Templates()) > 0 && e.Spec.Get("selector", "matchLabels", api.LabelType) == nil
}

// NotePolicy records how the policy is known, where that can be in doubt.
func (e *Entry) NotePolicy(from PolicySource) {
	if e.MayBeAdopted() {
		e.PolicyFrom = from
	}
}

// HasPolicyFrom reports whether the policy is in doubt, and known only in that way.
func (e *Entry) HasPolicyFrom(from PolicySource) bool {
	return e.MayBeAdopted() && e.PolicyFrom == from
}

// IsPolicyInDoubt reports whether the cluster may still have a Delete that another tool has set.
func (e *Entry) IsPolicyInDoubt() bool {
	return e.HasPolicyFrom(Assumed) || e.HasPolicyFrom(FromOutput)
}
