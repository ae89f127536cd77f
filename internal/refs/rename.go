package refs

import (
	"slices"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/tree"
)

// FollowRenames points each reference at the name that kustomize has given its target.
// kustomize does that only after its functions have run, and never for objects generated after it has finished.
// extra holds the rules of the overlay's own configurations, by the referrer's kind.
func FollowRenames(objects []*object.Object, extra map[string][]Rule) (problems diag.List) {
	if !slices.ContainsFunc(objects, func(o *object.Object) bool { return len(o.Past.Names()) > 0 }) {
		return nil
	}
	called := map[kindName][]*object.Object{}
	for _, o := range objects {
		for _, name := range slices.Compact(slices.Sorted(slices.Values(append(o.Past.Names(), o.Name)))) {
			key := kindName{becomes(o), name}
			called[key] = append(called[key], o)
		}
	}
	for _, o := range objects {
		if o.IsSOPS() {
			continue
		}
		for _, ref := range Of(o, extra[o.Kind]...) {
			targets := ref.candidates(o, called[kindName{ref.Target.GroupKind, ref.Target.Name}])
			ambiguous := len(targets) > 1 && o.Owner != nil
			if len(targets) == 1 && targets[0].Name != ref.Target.Name {
				// kustomize would rename the reference once more if another object has had the new name.
				if again := ref.candidates(o, called[kindName{ref.Target.GroupKind, targets[0].Name}]); len(again) > 1 {
					targets, ambiguous = again, true
				}
			}
			if ambiguous {
				problems = append(problems, o.Errorf("", "%s %q may mean %s or %s; rename one", ref.Target.Kind, ref.Target.Name, targets[0].Key(), targets[1].Key())...)
			} else if len(targets) == 1 && len(targets[0].Past.Names()) > 0 {
				ref.retarget(targets[0])
			}
		}
	}
	// kustomize weighs only objects with a past, so it would send references to a renamed copy of one that has none.
	for _, namesakes := range called {
		for _, o := range namesakes {
			if len(namesakes) > 1 && len(o.Past.Names()) == 0 {
				o.RememberIdentity()
			}
		}
	}
	return problems
}

// candidates narrows the objects that have had the name, by the same sieves as kustomize.
func (r Ref) candidates(from *object.Object, called []*object.Object) []*object.Object {
	keep := func(objects []*object.Object, match func(*object.Object) bool) []*object.Object {
		return slices.DeleteFunc(slices.Clone(objects), func(o *object.Object) bool { return !match(o) })
	}
	found := keep(called, func(o *object.Object) bool {
		if namespace := r.holder.Str("namespace"); namespace != "" {
			return o.Namespace == namespace || slices.Contains(o.Past.Namespaces(), namespace)
		}
		return o.Namespace == from.Namespace || o.Info.ClusterScoped || from.Info.ClusterScoped
	})
	for _, lenient := range []bool{true, false} {
		if len(found) > 1 {
			found = keep(found, func(o *object.Object) bool { return o.Past.SharesAffixes(from.Past, lenient) })
		}
	}
	return found
}

func (r Ref) retarget(to *object.Object) {
	withNamespace := r.holder.Get("namespace") != nil || r.holder.Str("kind") == object.ServiceAccount.Kind
	if withNamespace && to.Namespace != "" && r.holder.Str("namespace") != to.Namespace {
		r.holder.Set("namespace", tree.NewString(to.Namespace))
	}
	if r.name.Text != to.Name {
		r.name.Text = to.Name
	}
}
