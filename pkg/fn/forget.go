package fn

import (
	"slices"
	"strings"

	"render.gitops.dev/render/internal/arm"
	"render.gitops.dev/render/internal/lock"
	"render.gitops.dev/render/internal/object"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// forgetAsked drops the entries that the user has named, and so confirms that their data is left behind.
func (s *Settlement) forgetAsked(p *pipeline, how SettleOptions) {
	if how.Forget == nil {
		return
	}
	losses := arm.Losses(p.lock, p.objects)
	for _, given := range how.Forget {
		key := strings.TrimPrefix(given, "/")
		forgotSet := forgetImageSet(p.lock, key)
		forgotClaim := forgetClaim(p.lock, key, losses)
		forgotStatefulSet := p.forgetStatefulSet(key, how.ForgetOnlyGone)
		if forgotSet || forgotClaim || forgotStatefulSet {
			s.Forgotten = append(s.Forgotten, given)
		}
	}
}

func forgetImageSet(l *lock.Lock, key string) bool {
	name, isSet := strings.CutPrefix(key, api.KindImageSet+"/")
	if !isSet || l.ImageSets[name] == "" {
		return false
	}
	delete(l.ImageSets, name)
	return true
}

func forgetClaim(l *lock.Lock, key string, losses []arm.Loss) bool {
	id := object.Claim.WithKey(key)
	if !slices.ContainsFunc(losses, func(loss arm.Loss) bool { return loss.ID == id }) {
		return false
	}
	delete(l.Claims, key)
	return true
}

// forgetStatefulSet keeps an entry whose loss would disarm a rendered StatefulSet, or hide its policy.
// Of such an entry it forgets only the claim templates that were replaced.
func (p *pipeline) forgetStatefulSet(key string, onlyGone bool) bool {
	e := p.lock.StatefulSets[key]
	if e == nil {
		return false
	}
	i := slices.IndexFunc(p.statefulSets, func(o *object.Object) bool { return o.Key() == key })
	isNeeded := i >= 0 && (onlyGone || e.DeletesClaims || len(e.Changes(p.statefulSets[i])) > 0)
	if !isNeeded {
		delete(p.lock.StatefulSets, key)
		return true
	}
	replaced := arm.ReplacedTemplates(e, p.statefulSets[i])
	for _, name := range replaced {
		claim := e.Claims[name]
		claim.Abandoned = true
		e.SetClaim(name, claim)
	}
	return len(replaced) > 0
}
