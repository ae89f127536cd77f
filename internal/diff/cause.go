package diff

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"render.gitops.dev/render/internal/meaning"
	"render.gitops.dev/render/internal/refs"
)

// mostReasons keeps a verdict readable; the details have the rest.
const mostReasons = 6

// causes puts changes into words, and follows a changed config-hash to its source.
func (c comparison) causes(p pair, changes []meaning.Change) (reasons []string) {
	for _, change := range changes {
		switch {
		case isConfigHash(change):
			reasons = append(c.configCauses(p), reasons...)
		case isSecret(p, change):
			reasons = append(reasons, change.Field()+" "+verb(change))
		default:
			reasons = append(reasons, change.Summary(change.Field()))
		}
	}
	return shortened(reasons)
}

func shortened(items []string) []string {
	if len(items) <= mostReasons {
		return items
	}
	return append(items[:mostReasons-1], fmt.Sprintf("and %d more", len(items)-mostReasons+1))
}

func verb(c meaning.Change) string {
	switch {
	case c.Old == nil:
		return "added"
	case c.New == nil:
		return "removed"
	}
	return "changed"
}

func (c comparison) configCauses(p pair) (reasons []string) {
	before, after := c.before.graph().Inputs(p.before), c.after.graph().Inputs(p.after)
	among := func(inputs []refs.Input, in refs.Input) int {
		return slices.IndexFunc(inputs, func(other refs.Input) bool { return other.Source.ID == in.Source.ID })
	}
	for _, in := range after {
		i := among(before, in)
		if i < 0 { // a generator's ConfigMap has a new name for new data
			i = slices.IndexFunc(before, func(old refs.Input) bool { return among(after, old) < 0 && stem(old) == stem(in) })
		}
		if i < 0 {
			reasons = append(reasons, "now reads "+in.Source.Kind+" "+in.Source.Name)
			continue
		}
		if keys := changedKeys(before[i].Data(), in.Data()); keys != nil {
			reasons = append(reasons, in.Source.Kind+" "+in.Source.Name+" changed "+strings.Join(shortened(keys), ", "))
		}
		before = slices.Delete(before, i, i+1)
	}
	for _, in := range before {
		reasons = append(reasons, "no longer restarts for "+in.Source.Kind+" "+in.Source.Name)
	}
	if reasons == nil {
		return []string{"the hash of its config changed"}
	}
	return reasons
}

// stem is a source's kind and name, less the last part.
func stem(in refs.Input) string {
	return in.Source.Kind + " " + in.Source.Name[:strings.LastIndexByte(in.Source.Name, '-')+1]
}

func changedKeys(before, after map[string][]byte) (keys []string) {
	all := maps.Clone(before)
	maps.Copy(all, after)
	for _, key := range slices.Sorted(maps.Keys(all)) {
		old, had := before[key]
		if value, has := after[key]; had != has || !bytes.Equal(old, value) {
			keys = append(keys, key)
		}
	}
	return keys
}
