package fleet

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"render.gitops.dev/render/internal/source"
)

const orphaned = "is render's output, but its PATH is gone; delete it"

// orphans returns the output directories that fit the pattern out, but that no PATH, nor a sibling of one, leads to.
// The siblings count so that checking only some overlays does not accuse the others.
func orphans(paths []string, out string) []string {
	if !hasPlaceholder(out) {
		return nil
	}
	const anyName = "\x01"
	parents, alive := map[string]bool{}, map[string]bool{}
	keep := func(path string) {
		dir, _ := fill(out, path) // a PATH that cannot fill the pattern has no output
		alive[dir] = true
	}
	for _, path := range paths {
		keep(path)
		parents[filepath.Dir(filepath.Clean(path))] = true
	}
	var found []string
	for parent := range parents {
		siblings, _ := os.ReadDir(parent) // a PATH in it has just been read
		for _, sibling := range siblings {
			keep(filepath.Join(parent, sibling.Name()))
		}
		pattern, _ := fill(out, filepath.Join(parent, anyName))
		found = append(found, matches(strings.ReplaceAll(pattern, anyName, "*"))...)
	}
	slices.Sort(found)
	found = slices.DeleteFunc(slices.Compact(found), func(dir string) bool { return alive[dir] || !source.IsRendered(dir) })
	for parent := range parents {
		if len(found) == 0 || !filepath.IsLocal(filepath.Dir(parent)) || parent == "." {
			continue
		}
		// With eu/* given, the output of us/* is no orphan.
		for _, cousin := range matches(filepath.Join(filepath.Dir(parent), "[^.]*", "*")) {
			if !source.IsRendered(cousin) {
				keep(cousin)
			}
		}
	}
	return slices.DeleteFunc(found, func(dir string) bool { return alive[dir] })
}
