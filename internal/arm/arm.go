// Package arm compares StatefulSets with the lock, and marks for recreation those that cannot be updated.
package arm

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/lock"
	"render.gitops.dev/render/internal/meaning"
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/refs"
	"render.gitops.dev/render/internal/tree"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// Run is one comparison of a render with its lock.
type Run struct {
	Lock *lock.Lock
	// LockName names the lock in messages.
	LockName string
	// Record says that the caller will save Lock, so what makes render more careful may be added to it.
	Record  bool
	Scalers refs.Autoscalers
}

// Tracked returns the StatefulSets that the lock is about. A hook's life is its runner's business.
func Tracked(objects []*object.Object) []*object.Object {
	var sets []*object.Object
	for _, o := range objects {
		if o.GroupKind == object.StatefulSet && !o.IsStub() && !o.IsHook() {
			sets = append(sets, o)
		}
	}
	slices.SortFunc(sets, func(a, b *object.Object) int { return a.Compare(b.ID) })
	return sets
}

// Compare arms or disarms each of sets, and returns the claims that have outgrown their templates.
func (r Run) Compare(sets []*object.Object) (claims []*object.Object, problems diag.List) {
	var unknown []string
	for _, o := range sets {
		s := statefulSet{Object: o, run: r, entry: r.Lock.StatefulSets[o.Key()]}
		switch s.prepare(); {
		case s.entry != nil:
			s.compare()
		case r.Record:
			r.Lock.StatefulSets[o.Key()] = lock.NewEntry(o)
		default:
			unknown = append(unknown, o.Key())
		}
		claims, problems = append(claims, s.grown...), append(problems, s.problems...)
	}
	if unknown != nil {
		problems = append(problems, r.unlocked(unknown))
	}
	return claims, problems
}

func (r Run) unlocked(keys []string) diag.Problem {
	const most = 5
	names := strings.Join(keys[:min(len(keys), most)], ", ")
	if len(keys) > most {
		names += fmt.Sprintf(" and %d more", len(keys)-most)
	}
	advice := "run render settle PATH and commit the lock"
	if r.LockName == "" {
		advice = "pass --lock FILE, and record it with render settle or build -o"
	}
	return diag.Problem{Warning: true, File: r.LockName,
		Message: "no lock entry for StatefulSet " + names + ", so a storage change would go unnoticed; " + advice}
}

// Missing reports the locked StatefulSets with claims that are not among sets.
func (r Run) Missing(sets []*object.Object) (problems diag.List) {
	for _, key := range Gone(r.Lock, sets) {
		if r.Lock.StatefulSets[key].MayHaveClaims() {
			problems = append(problems, diag.Problem{File: r.LockName, Resource: "StatefulSet " + key, Message: "has claims and is missing from the render. " +
				"Under a new name, prefix or namespace it would start on empty volumes. Restore it, or if this is meant, run render settle --forget " + key + " PATH"})
		}
	}
	return problems
}

// Gone returns the keys of the locked StatefulSets that are not among sets.
func Gone(l *lock.Lock, sets []*object.Object) []string {
	gone := maps.Clone(l.StatefulSets)
	for _, o := range sets {
		delete(gone, o.Key())
	}
	return slices.Sorted(maps.Keys(gone))
}

// statefulSet is one StatefulSet beside its entry.
type statefulSet struct {
	*object.Object
	run   Run
	entry *lock.Entry
	mode  api.StorageChange

	grown    []*object.Object
	problems diag.List
}

func (s *statefulSet) errorf(field, format string, args ...any) {
	s.problems = append(s.problems, s.Errorf(field, format, args...)...)
}

func (s *statefulSet) warnf(field, format string, args ...any) {
	s.problems = append(s.problems, s.Warnf(field, format, args...)...)
}

const (
	policyField = "spec.persistentVolumeClaimRetentionPolicy.whenDeleted"
	claimsField = "spec.volumeClaimTemplates"
)

// prepare does what needs no lock.
func (s *statefulSet) prepare() {
	if s.IsSOPS() {
		return
	}
	for _, template := range s.ClaimTemplates() {
		// Without these, Argo CD under server-side apply is out of sync for ever.
		template.Set("apiVersion", tree.NewString("v1"))
		template.Set("kind", tree.NewString(object.Claim.Kind))
	}
	switch s.mode = cmp.Or(api.StorageChange(s.Annotation(api.StorageChangeMode)), api.Recreate); s.mode {
	case api.Recreate:
	case api.Expand:
		if s.run.Scalers[s.Object] != nil {
			s.errorf("", "storageChange: expand cannot go with autoscaling, since it emits one claim for each replica; use fixed replicas, or recreate")
		}
	case api.Discard:
		policy := s.Node.Ensure("spec", "persistentVolumeClaimRetentionPolicy")
		if policy.Str("whenDeleted") == "Retain" {
			s.warnf(policyField, "is Retain, but storageChange: discard sets it to Delete")
		}
		policy.Set("whenDeleted", tree.NewString("Delete"))
		s.Changed()
	default:
		s.errorf("metadata.annotations["+api.StorageChangeMode+"]", "must be one of recreate, expand, discard")
	}
}

func (s *statefulSet) compare() {
	switch {
	case s.IsSOPS():
		if len(s.entry.Changes(s.Object)) > 0 {
			s.errorf("", "must be recreated, but is encrypted, so render cannot arm it; keep only Secrets under SOPS")
		}
	case s.Annotation(api.Handover) != "":
		s.holdStill()
	default:
		changes := s.reconcileClaims()
		if s.disarm(); len(changes) > 0 && !s.problems.Failed() {
			s.arm(changes)
		}
	}
	if s.run.Record && !s.entry.MayHaveClaims() && !s.problems.Failed() {
		s.entry.UnsettledClaims = len(s.ClaimTemplates()) > 0
	}
	if !s.DeletesClaims("whenDeleted") || s.entry.DeletesClaims || s.problems.Failed() {
		return
	}
	if s.entry.DeletesClaims = s.run.Record; !s.run.Record {
		s.errorf(policyField, "is Delete, but the lock has Retain, so a later change could be armed and destroy the claims. "+
			"Record it first: run render build PATH -o DIR (any scratch DIR will do), and commit the lock")
	}
}

// holdStill gives the old type of a handover the immutable fields that it has in the cluster.
func (s *statefulSet) holdStill() {
	if s.entry.MayHaveClaims() {
		s.errorf("", "has claims in the lock and cannot hand over: the new type would start on empty volumes")
		return
	}
	for _, name := range meaning.FrozenSpecFields() {
		if s.Node.Delete("spec", name); s.entry.Spec.Get(name) != nil {
			s.Node.Get("spec").Set(name, s.entry.Spec.Get(name).Clone())
		}
	}
	s.Changed()
}
