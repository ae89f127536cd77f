package diff

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/tree"
)

// mount is one place in a container, and the claims behind it.
type mount struct {
	path, subPath string
	// claim is the claim's identity, less the ordinal for a StatefulSet's. It is zero for any other kind of volume.
	claim object.ID
	// fromTemplate says that a StatefulSet makes the claims, and seeded that they start as a copy of other data.
	fromTemplate, seeded bool
}

func mountsOf(o *object.Object) (mounts []mount) {
	pod := o.PodTemplate().Get("spec")
	for _, container := range slices.Concat(pod.Items("initContainers"), pod.Items("containers")) {
		for _, use := range slices.Concat(container.Items("volumeMounts"), container.Items("volumeDevices")) {
			m := backingOf(o, use.Str("name"))
			m.path = path.Clean(use.Str("mountPath") + use.Str("devicePath"))
			m.subPath = use.Str("subPath")
			mounts = append(mounts, m)
		}
	}
	return mounts
}

func backingOf(o *object.Object, volume string) mount {
	claim := object.ID{GroupKind: object.Claim, Namespace: o.Namespace}
	if template := object.ClaimNamed(o.ClaimTemplates(), volume); template != nil {
		claim.Name = volume + "-" + o.Name
		return mount{claim: claim, fromTemplate: true, seeded: isSeeded(template)}
	}
	for _, v := range o.PodTemplate().Items("spec", "volumes") {
		claim.Name = v.Str("persistentVolumeClaim", "claimName")
		if v.Str("name") == volume && claim.Name != "" {
			return mount{claim: claim}
		}
	}
	return mount{}
}

func isSeeded(claim *tree.Node) bool {
	spec := claim.Get("spec")
	return spec.Get("dataSource") != nil || spec.Get("dataSourceRef") != nil || spec.Str("volumeName") != ""
}

func (m mount) hasClaim() bool { return m.claim != object.ID{} }

// startsEmpty reports whether a mount of the new side is known to have no data yet.
// A claim that neither side defines was made by someone else, and may hold anything.
func (c comparison) startsEmpty(m mount) bool {
	switch {
	case !m.hasClaim():
		return true
	case m.fromTemplate:
		return !m.seeded
	}
	defined := c.after.index[m.claim]
	return defined != nil && c.before.index[m.claim] == nil && !isSeeded(defined[0].Node)
}

// judgeVolumes finds pods that had data at some path, and start without it.
func (c comparison) judgeVolumes(change *Change, p pair) {
	switch {
	case p.before == nil:
		change.empty = slices.DeleteFunc(mountsOf(p.after), func(m mount) bool { return !m.hasClaim() || !c.startsEmpty(m) })
	case p.after == nil:
		change.left = slices.DeleteFunc(mountsOf(p.before), func(m mount) bool { return !m.hasClaim() })
	case change.Verdict != Rejected:
		c.judgeRemounts(change, mountsOf(p.before), mountsOf(p.after))
	}
	id := cmp.Or(p.after, p.before).ID
	if change.Verdict < DataLoss && slices.Contains(c.after.Unconfirmed, id) {
		change.judge(DataLoss, "its data is left behind, which render build refuses until render settle --forget confirms it")
	}
}

func (c comparison) judgeRemounts(change *Change, before, after []mount) {
	for _, old := range before {
		samePlace := func(m mount) bool { return m.path == old.path }
		sameData := func(m mount) bool { return m.claim == old.claim && m.subPath == old.subPath }
		if !old.hasClaim() || slices.ContainsFunc(after, sameData) {
			continue
		}
		isEmpty := func(m mount) bool { return samePlace(m) && (m.claim == old.claim || c.startsEmpty(m)) }
		if slices.ContainsFunc(after, isEmpty) {
			change.loseVolume(old)
			return
		}
	}
}

func (c *Change) loseVolume(old mount) {
	c.judge(DataLoss, fmt.Sprintf("its pods start with nothing at %s, where they had the data of %s", old.path, old.claim.Key()))
	c.warn("empty-volume", "The pods start on an empty volume. Nothing copies the data over from the old claims.")
}

// JudgeRenames finds a workload that goes while another comes with new claims at the same path.
// That is what a new name, namespace or type looks like, also where the two are in different PATHs.
func JudgeRenames(changes []Change) {
	left := map[string][]mount{}
	wasMounted := map[object.ID]bool{}
	for _, change := range changes {
		for _, m := range change.left {
			left[m.path] = append(left[m.path], m)
			wasMounted[m.claim] = true
		}
	}
	// A claim that moves to another PATH under the same name keeps its data.
	isMounted := map[object.ID]bool{}
	for _, change := range changes {
		for _, m := range change.empty {
			isMounted[m.claim] = true
		}
	}
	for i := range changes {
		change := &changes[i]
		for _, m := range change.empty {
			abandoned := slices.IndexFunc(left[m.path], func(old mount) bool { return !isMounted[old.claim] })
			if abandoned >= 0 && !wasMounted[m.claim] && change.Verdict < DataLoss {
				change.loseVolume(left[m.path][abandoned])
			}
		}
	}
}
