package statefulset

import (
	"fmt"
	"maps"
	"slices"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/kube/kinds"
	"render.gitops.dev/render/internal/statefulset/lock"
	"render.gitops.dev/render/internal/yamltree"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// Loss is data that the lock knows of, and that the render would no longer give to its pods.
type Loss struct {
	// ID is the StatefulSet or the claim.
	kube.ID
	// What says what would happen, in words.
	What string
}

// Problem returns the refusal, which stands until the user confirms the loss.
func (l Loss) Problem(lockName string) diag.Problem {
	return diag.Problem{File: lockName, Resource: l.String(), Code: diag.DataLeftBehind, Message: fmt.Sprintf(
		"%s. Restore it, or if this is meant, run render settle --forget %s PATH", l.What, l.Key())}
}

// gone returns the keys of the locked StatefulSets that are not among sets.
func gone(l *lock.Lock, sets []*kube.Object) []string {
	missing := maps.Clone(l.StatefulSets)
	for _, o := range sets {
		delete(missing, o.Key())
	}
	return slices.Sorted(maps.Keys(missing))
}

// NamespacesWithClaims returns those in which the lock knows of claims, whether or not they are still rendered.
func NamespacesWithClaims(l *lock.Lock) map[string]bool {
	namespaces := maps.Clone(l.Namespaces)
	for key, e := range l.StatefulSets {
		if e.MayHaveClaims() {
			namespaces[kube.ParseKey(kinds.StatefulSet, key).Namespace] = true
		}
	}
	return namespaces
}

// Losses compares the lock with all the objects of a render.
func Losses(l *lock.Lock, objects []*kube.Object) (losses []Loss) {
	sets := Tracked(objects)
	for _, key := range gone(l, sets) {
		if l.StatefulSets[key].MayHaveClaims() {
			losses = append(losses, Loss{kube.ParseKey(kinds.StatefulSet, key), "has claims and is missing from the render. " +
				"Under a new name, prefix, namespace or type it would start on empty volumes"})
		}
	}
	for _, o := range sets {
		for _, name := range replacedTemplates(l.StatefulSets[o.Key()], o) {
			losses = append(losses, Loss{o.ID, "has a new claim template in place of " + name +
				", so its pods would start on empty volumes"})
		}
	}
	for _, key := range goneClaims(l, objects) {
		losses = append(losses, Loss{kube.ParseKey(kinds.Claim, key), "is missing from the render. With a new name, " +
			"namespace, storage key or type, or with no size, its Workload would start on an empty volume"})
	}
	return losses
}

func goneClaims(l *lock.Lock, objects []*kube.Object) []string {
	if len(l.Claims) == 0 {
		return nil
	}
	missing := maps.Clone(l.Claims)
	for _, o := range objects {
		if o.GroupKind == kinds.Claim {
			delete(missing, o.Key())
		}
		for _, claim := range o.MountedClaims() {
			delete(missing, claim.Key())
		}
	}
	return slices.Sorted(maps.Keys(missing))
}

// RecordClaims adds the claims that Workloads have generated to the lock.
func RecordClaims(l *lock.Lock, objects []*kube.Object) {
	for _, o := range objects {
		if o.GroupKind == kinds.Claim && o.Owner != nil {
			l.Claims[o.Key()] = true
		}
	}
}

// replacedTemplates names the locked claim templates that a new template has replaced without the user's confirmation.
// That is what a renamed storage key looks like. Removing a template without adding one only arms.
func replacedTemplates(e *lock.Entry, o *kube.Object) (names []string) {
	if e == nil || o.StorageChange() == api.Discard {
		return nil
	}
	hasNewTemplate := slices.ContainsFunc(o.ClaimTemplates(), func(template *yamltree.Node) bool {
		return !hasTemplateLike(e.Templates(), template)
	})
	if !hasNewTemplate {
		return nil
	}
	for _, locked := range e.Templates() {
		name := kube.ClaimName(locked)
		if !hasTemplateLike(o.ClaimTemplates(), locked) && !e.Claims[name].Abandoned {
			names = append(names, name)
		}
	}
	return names
}

// hasTemplateLike looks for a template's name, with or without the digest that discard adds.
func hasTemplateLike(templates []*yamltree.Node, like *yamltree.Node) bool {
	wanted := kube.ClaimName(like)
	return slices.ContainsFunc(templates, func(template *yamltree.Node) bool {
		name := kube.ClaimName(template)
		return name == wanted || baseName(name) == wanted || name == baseName(wanted)
	})
}

// withdrawAbandonment forgets a confirmation once its template is back, so that a later loss needs a new one.
func (s *statefulSet) withdrawAbandonment(locked *yamltree.Node) {
	name := kube.ClaimName(locked)
	claim := s.entry.Claims[name]
	if claim.Abandoned && s.tracker.Record {
		claim.Abandoned = false
		s.entry.SetClaim(name, claim)
	}
}
