package fleet

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"render.gitops.dev/render/internal/arm"
	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/lock"
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/source"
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
	if problems := orphanedLocks(t, result.Objects); problems != nil {
		return nil, problems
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
		other := otherLock(path)
		if other == nil {
			continue
		}
		changed := slices.ContainsFunc(sets, func(o *object.Object) bool {
			return other.StatefulSets[o.Key()] != nil && len(other.StatefulSets[o.Key()].Changes(o)) > 0
		})
		if changed || (nearby[path] && arm.Losses(other, result.Objects) != nil) {
			return nil, diag.Errorf(path, "a StatefulSet has changed from its entry here, or is gone, but this PATH's lock would be %s; pass --lock with the right one", t.lock)
		}
	}
	return result, result.Warnings
}

// orphanedLocks refuses a PATH with no lock whose neighbour's lock has lost its file, and has claims that this render lacks.
// That is what renaming a file together with its StatefulSet leaves behind.
func orphanedLocks(t target, objects []*object.Object) (problems diag.List) {
	if !slices.ContainsFunc(objects, hasClaims) {
		return nil
	}
	dir := filepath.Dir(t.lock)
	entries, _ := os.ReadDir(dir) // the PATH has just been read from it
	for _, entry := range entries {
		file, isLock := strings.CutSuffix(entry.Name(), ".lock")
		if !isLock || file == "" || !source.IsManifest(file) || exists(filepath.Join(dir, file)) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		if other := otherLock(path); other != nil && arm.Losses(other, objects) != nil {
			problems = append(problems, diag.Errorf(path, "records claims of a file that is gone. If %s is that file "+
				"renamed, its pods would start on empty volumes: move this lock to %s. If not, delete this lock", t.name(), t.lock)...)
		}
	}
	return problems
}

func hasClaims(o *object.Object) bool {
	return o.GroupKind == object.Claim || len(o.ClaimTemplates()) > 0
}

// otherLock returns a lock that is not this render's, and so only counts if it can be read.
func otherLock(path string) *lock.Lock {
	data, _ := readOptional(path)
	if data == nil {
		return nil
	}
	other, _ := lock.Parse(path, data)
	return other
}
