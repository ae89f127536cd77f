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

// Compare arms or disarms each of sets, and returns the claims that must be emitted for them to grow.
func (r Run) Compare(sets []*object.Object) (claims []GrownClaim, problems diag.List) {
	var unknown []string
	for _, o := range sets {
		s := statefulSet{Object: o, run: r, entry: r.Lock.StatefulSets[o.Key()]}
		s.prepare()
		switch {
		case s.entry != nil:
			s.compare()
		case r.Record:
			s.entry = lock.NewEntry(o)
			s.notePolicyIsSpelledOut()
			r.Lock.StatefulSets[o.Key()] = s.entry
		default:
			unknown = append(unknown, o.Key())
		}
		claims = append(claims, s.grown...)
		problems = append(problems, s.problems...)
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

	grown []GrownClaim
	// notGrown says why a larger template leaves the existing claims as they are, if it does.
	notGrown string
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
	s.mode = modeOf(s.Object)
	switch s.mode {
	case api.Auto, api.Recreate:
	case api.Expand:
		if !s.hasFixedReplicas() {
			s.errorf("", "storageChange: expand cannot go with autoscaling or a variable for replicas, "+
				"since it emits one claim for each replica; use fixed replicas, or auto")
		}
	case api.Discard:
		policy := s.Node.Ensure("spec", "persistentVolumeClaimRetentionPolicy")
		if policy.Str("whenDeleted") == "Retain" {
			s.warnf(policyField, "is Retain, but storageChange: discard sets it to Delete")
		}
		policy.Set("whenDeleted", tree.NewString("Delete"))
	default:
		s.errorf("metadata.annotations["+api.StorageChangeMode+"]", "must be one of auto, recreate, expand, discard")
	}
	s.spellOutPolicy()
}

func modeOf(o *object.Object) api.StorageChange {
	return cmp.Or(api.StorageChange(o.Annotation(api.StorageChangeMode)), api.Auto)
}

func (s *statefulSet) hasFixedReplicas() bool {
	return s.run.Scalers[s.Object] == nil && !s.Node.Get("spec", "replicas").HasVariable()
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
		s.disarm()
		if len(changes) > 0 && !s.problems.Failed() {
			s.arm(changes)
		}
		if len(changes) == 0 && s.run.Record {
			s.notePolicyIsSpelledOut()
		}
	}
	if s.run.Record && !s.entry.MayHaveClaims() && !s.problems.Failed() {
		s.entry.UnsettledClaims = len(s.ClaimTemplates()) > 0
	}
	if !s.DeletesClaims("whenDeleted") || s.entry.DeletesClaims || s.problems.Failed() {
		return
	}
	if s.run.Record {
		s.entry.DeletesClaims = true
	} else {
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
}
