package fleet

import (
	"bytes"
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"render.gitops.dev/render/internal/arm"
	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/lock"
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/pkg/fn"
)

// renderTarget is fn.Render, and refuses a change that goes unarmed only because a directory was named for its file,
// or a file for its directory, and so the lock was looked for in the wrong place.
func (f *Fleet) renderTarget(t target, in fn.Input, opts fn.Options) (*fn.Result, diag.List) {
	result, err := fn.Render(in, opts)
	if err != nil {
		return nil, diag.From(err)
	}
	if opts.Lock != nil || f.Lock != "" || t.lock == "" {
		return result, result.Warnings
	}
	// nearby says of each lock whether all that it describes should be in this render.
	sets, nearby := arm.Tracked(result.Objects), map[string]bool{}
	var file string
	for _, o := range result.Objects {
		if own := cmp.Or(o.Owner, o).File; own != file {
			file = own
			nearby[file+".lock"], nearby[filepath.Join(filepath.Dir(file), lock.FileName)] = true, false
		}
	}
	for _, path := range slices.Sorted(maps.Keys(nearby)) {
		data, _ := readOptional(path) // it is not this render's lock, so it only counts if it can be read
		if data == nil {
			continue
		}
		other, _ := lock.Parse(path, data)
		if other == nil {
			continue
		}
		changed := slices.ContainsFunc(sets, func(o *object.Object) bool {
			return other.StatefulSets[o.Key()] != nil && len(other.StatefulSets[o.Key()].Changes(o)) > 0
		})
		if changed || (nearby[path] && arm.Run{Lock: other}.Missing(sets) != nil) {
			return nil, diag.Errorf(path, "a StatefulSet has changed from its entry here, or is gone, but this PATH's lock would be %s; pass --lock with the right one", t.lock)
		}
	}
	return result, result.Warnings
}

// startedAfresh warns where a new lock takes for the truth a StatefulSet that the output directory has in another form.
func startedAfresh(t target, files []fn.File) (problems diag.List) {
	for _, f := range files {
		if !strings.Contains(f.Name, "_statefulset") {
			continue
		}
		path := filepath.Join(t.out, f.Name)
		data, _ := readOptional(path) // writing it reports a fault
		if data == nil || bytes.Equal(data, f.Data) {
			continue
		}
		before, _ := object.Parse(path, data)
		after, _ := object.Parse(path, f.Data)
		if len(before) == 1 && len(after) == 1 && !after[0].IsArmed() && (before[0].IsArmed() || len(lock.NewEntry(before[0]).Changes(after[0])) > 0) {
			problems = append(problems, before[0].Warnf("", "was armed or different here, but %s is new and records it as it is now, unarmed; "+
				"if its lock was moved or lost, restore that and build again", t.lock)...)
		}
	}
	return problems
}
