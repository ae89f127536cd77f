package statefulset

import (
	"slices"
	"strings"

	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/kube/kinds"
)

// Forget drops the entries that the user has named, and so confirms that their data is left behind.
// With onlyGone it spares the entry of any StatefulSet that is still rendered.
func (s *Settler) Forget(keys []string, onlyGone bool) {
	for _, given := range keys {
		key := strings.TrimPrefix(given, "/")
		forgotClaim := s.forgetClaim(key)
		forgotStatefulSet := s.forgetStatefulSet(key, onlyGone)
		if forgotClaim || forgotStatefulSet || s.forgetByKind(key) {
			s.outcome.Forgotten = append(s.outcome.Forgotten, given)
		}
	}
}

// forgetByKind takes the keys that start with a kind: ImageSet/NAME and Namespace/NAME.
func (s *Settler) forgetByKind(key string) bool {
	l := s.tracker.Lock
	kind, name, _ := strings.Cut(key, "/")
	switch {
	case kind == kinds.ImageSet.Kind && l.ImageSets[name] != "":
		delete(l.ImageSets, name)
	case kind == kinds.Namespace.Kind && l.Namespaces[name]:
		delete(l.Namespaces, name)
	default:
		return false
	}
	return true
}

func (s *Settler) forgetClaim(key string) bool {
	if !slices.Contains(goneClaims(s.tracker.Lock, s.objects), key) {
		return false
	}
	delete(s.tracker.Lock.Claims, key)
	s.noteClaimsLeftIn(kube.ParseKey(kinds.Claim, key).Namespace)
	return true
}

// forgetStatefulSet keeps an entry whose loss would disarm a rendered StatefulSet, or hide its policy.
// Of such an entry it forgets only the claim templates that were replaced.
func (s *Settler) forgetStatefulSet(key string, onlyGone bool) bool {
	e := s.tracker.Lock.StatefulSets[key]
	if e == nil {
		return false
	}
	i := slices.IndexFunc(s.sets, func(o *kube.Object) bool { return o.Key() == key })
	if i < 0 && e.MayHaveClaims() && !e.DeletesClaims {
		s.noteClaimsLeftIn(kube.ParseKey(kinds.StatefulSet, key).Namespace)
	}
	isNeeded := i >= 0 && (onlyGone || e.DeletesClaims || len(e.Changes(s.sets[i])) > 0)
	if !isNeeded {
		delete(s.tracker.Lock.StatefulSets, key)
		return true
	}
	replaced := replacedTemplates(e, s.sets[i])
	for _, name := range replaced {
		claim := e.Claims[name]
		claim.Abandoned = true
		e.SetClaim(name, claim)
	}
	return len(replaced) > 0
}
