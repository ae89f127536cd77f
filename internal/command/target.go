package command

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"render.gitops.dev/render/internal/source/files"
	"render.gitops.dev/render/internal/statefulset/lock"
)

// target is one render: its PATHs, and where its output and lock are, if anywhere.
type target struct {
	paths     []string
	out, lock string
}

func (t target) name() string { return strings.Join(t.paths, " ") }

func hasPlaceholder(pattern string) bool {
	return strings.Contains(pattern, "{name}") || strings.Contains(pattern, "{path}")
}

// checkOutput refuses what kubectl's -o, or another tool's patterns, would lead one to type.
func checkOutput(out string) error {
	rest := strings.NewReplacer("{name}", "", "{path}", "").Replace(out)
	switch {
	case strings.Contains(rest, "{") && strings.Contains(rest, "}"):
		return fmt.Errorf("-o %s: the only placeholders are {name} and {path}", out)
	case !exists(out) &&
		(slices.Contains([]string{"yaml", "json", "-"}, out) || (rest == out && files.IsManifest(filepath.Base(out)))):
		return fmt.Errorf("-o %s: -o takes a directory; for one YAML stream, leave it out", out)
	}
	return nil
}

// glob expands the PATHs that a shell has left as patterns.
func glob(paths []string) (expanded []string) {
	for _, path := range paths {
		expanded = append(expanded, matches(path)...)
	}
	// apps/* also matches the locks of the files in apps.
	given := slices.Sorted(slices.Values(expanded))
	return slices.DeleteFunc(expanded, func(path string) bool {
		file, isLock := strings.CutSuffix(path, ".lock")
		_, found := slices.BinarySearch(given, file)
		return (isLock && found) || (len(given) > 1 && filepath.Base(path) == lock.FileName)
	})
}

func matches(path string) []string {
	if !exists(path) {
		if found, _ := filepath.Glob(path); found != nil { // a bad pattern is a missing file
			return found
		}
	}
	return []string{path}
}

func stdinOnce(paths ...string) error {
	if i := slices.Index(paths, files.Stdin); i >= 0 && slices.Contains(paths[i+1:], files.Stdin) {
		return errors.New("standard input can be read only once; put one of the two in a file")
	}
	return nil
}

// targets makes one target of each PATH if apart, and else one of them all.
func (r *Runner) targets(paths []string, out string, apart bool) ([]target, error) {
	if err := stdinOnce(paths...); err != nil {
		return nil, err
	}
	if !apart {
		if hasPlaceholder(r.Lock) {
			return nil, errors.New("--lock has {name} or {path}, so -o needs one too")
		}
		t := target{paths, out, r.Lock}
		if len(paths) == 1 {
			t.lock = cmp.Or(r.Lock, files.LockPath(paths[0]))
		}
		return []target{t}, nil
	}
	var targets []target
	owners := map[string]string{}
	for _, path := range paths {
		out, outErr := fill(out, path)
		named, lockErr := fill(r.Lock, path)
		if err := cmp.Or(outErr, lockErr); err != nil {
			return nil, err
		}
		t := target{[]string{filepath.Clean(path)}, out, cmp.Or(named, files.LockPath(path))}
		for _, written := range []string{t.out, t.lock} {
			if other, taken := owners[written]; taken && written != "" {
				return nil, fmt.Errorf("%s and %s would both use %s; tell them apart with {path}", other, path, written)
			}
			owners[written] = path
		}
		targets = append(targets, t)
	}
	return targets, nil
}

// fill puts a PATH into a pattern.
func fill(pattern, path string) (string, error) {
	if !hasPlaceholder(pattern) {
		return pattern, nil
	}
	if path == files.Stdin {
		return "", errors.New("standard input has no {name} or {path}")
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if here, err := os.Getwd(); err == nil && filepath.IsAbs(path) {
		if relative, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(relative) {
			path = relative
		}
	}
	path = filepath.Clean(path)
	if strings.Contains(pattern, "{path}") && !filepath.IsAbs(path) && !filepath.IsLocal(path) {
		return "", fmt.Errorf("{path} of %s would lead out of the output directory; use {name}, "+
			"or run from a directory above it", path)
	}
	return filepath.Clean(strings.NewReplacer("{name}", filepath.Base(absolute), "{path}", path).Replace(pattern)), nil
}
