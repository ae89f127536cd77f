package diff

import (
	"fmt"
	"slices"
	"strings"

	"render.gitops.dev/render/internal/layout"
	"render.gitops.dev/render/internal/meaning"
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/tree"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

func annotationPath(key string) string { return tree.Join("metadata.annotations", key) }

func isConfigHash(c meaning.Change) bool { return strings.HasSuffix(c.Path, "["+api.ConfigHash+"]") }

// isDerived spots the lines that only follow from other changes.
func isDerived(c meaning.Change) bool {
	return c.Path == annotationPath(api.ContentHash) || c.Path == annotationPath(api.SpecHash) || c.Path == annotationPath(api.LastApplied)
}

// isMark spots the annotations that steer the applier. They are details, and a reason only when nothing else is.
func isMark(c meaning.Change) bool {
	return slices.ContainsFunc([]string{api.Group + "/", api.ArgoPrefix, api.FluxPrefix}, func(prefix string) bool {
		return strings.HasPrefix(c.Path, "metadata.annotations["+prefix)
	})
}

// take splits off the changes that match.
func take(changes *[]meaning.Change, match func(meaning.Change) bool) (taken []meaning.Change) {
	*changes = slices.DeleteFunc(slices.Clone(*changes), func(c meaning.Change) bool {
		if !match(c) {
			return false
		}
		taken = append(taken, c)
		return true
	})
	return taken
}

func (c comparison) updated(change *Change, p pair) {
	before, after := meaning.Of(p.before), meaning.Of(p.after)
	all := slices.DeleteFunc(meaning.Compare("", before, after), isDerived)
	if len(all) == 0 && !c.movesLater(p) {
		return
	}
	p.hidden = isHidden(p.before) || isHidden(p.after)
	change.Details = details(p, all)

	rest := all
	frozen := take(&rest, func(c meaning.Change) bool { return meaning.IsFrozen(p.after.GroupKind, before, after, c) })
	rolled := take(&rest, func(c meaning.Change) bool { return p.after.Info.Rolls && c.Under("spec.template") })
	marks := take(&rest, isMark)
	switch {
	case len(frozen)+len(rolled)+len(rest) > 0:
	case p.before.IsArmed() && !p.after.IsArmed():
		change.judge(Update, "disarmed; merge this only once the cluster has recreated it")
	case isHeld(p.after) && !isHeld(p.before):
		change.judge(Update, "held back from Flux while a StatefulSet is armed")
	case isHeld(p.before) && !isHeld(p.after):
		change.judge(Update, "no longer held back from Flux, which now applies its size")
	default:
		rest = marks
	}
	change.judge(Update, c.causes(p, rest)...)
	c.judgeRollout(change, p, rolled)
	c.judgeRecreate(change, p, frozen)
	c.judgeScaling(change, p)
	c.warnOfHazards(change, p, all, frozen)
	c.judgePolicy(change, p.before, p.after)
}

func (c comparison) judgeRollout(change *Change, p pair, rolled []meaning.Change) {
	spec := p.after.Node.Get("spec")
	switch {
	case len(rolled) == 0:
	case spec.Str("paused") == "true":
		change.judge(Update, append(c.causes(p, rolled), "paused, so its pods restart only once it is resumed")...)
	case spec.Str("updateStrategy", "type") == "OnDelete":
		change.judge(Rollout, append(c.causes(p, rolled), "under OnDelete, each pod changes only when it is deleted")...)
	default:
		change.judge(Rollout, c.causes(p, rolled)...)
	}
}

func (c comparison) judgeRecreate(change *Change, p pair, frozen []meaning.Change) {
	// Both appliers read their options from the live object too.
	either := func(has func(*object.Object) bool) bool { return has(p.before) || has(p.after) }
	option := func(name string) bool { return either(func(o *object.Object) bool { return o.HasSyncOption(name) }) }
	reasons := c.causes(p, frozen)
	switch {
	case c.movesLater(p):
		reasons = append(reasons, fmt.Sprintf("moves from level %s to %s", layout.StepName(p.before.Step), layout.StepName(p.after.Step)))
		change.warn("later-level", "Flux deletes an object that moves to a later level before it creates it again. "+
			"To avoid that, first ship it with %s: disabled.", api.FluxPrune)
	case len(frozen) > 0 && (p.after.IsHook() || p.after.Node.Str("metadata", "name") == ""):
		reasons = append(reasons, "a hook is made anew each time it runs")
	case len(frozen) > 0 && !either((*object.Object).IsForced):
		change.judge(Rejected, append(reasons, "the field is immutable, and nothing forces the change")...)
		return
	case len(frozen) == 0 && option("Force=true") && option("Replace=true"):
		reasons = append(reasons, "under Replace=true with Force=true, Argo CD recreates it on every sync")
	case len(frozen) == 0:
		return
	}
	if p.after.GroupKind == object.Job {
		reasons = append(reasons, "the Job runs again")
	} else if p.after.Info.Rolls {
		reasons = append(reasons, "all its pods stop at once")
	}
	change.judge(Recreate, reasons...)
	destroy(change, p.before)
}

func (c comparison) movesLater(p pair) bool {
	return c.before.ByLevel && c.after.ByLevel && p.after.Step.Compare(p.before.Step) > 0 && !keptByFlux(p.before)
}
