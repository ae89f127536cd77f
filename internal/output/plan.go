package output

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/parallel"
	"render.gitops.dev/render/internal/yamltree"
)

// Directory is all the files that render wants in a directory.
type Directory struct {
	Dir   string
	Files []File
	// MayOwn, if set, reports whether render manages a subdirectory of that name, and so deletes its stale files.
	MayOwn func(name string) bool
}

// Change is one file to write or remove. Old is nil for a new file, and New for a stale one.
type Change struct {
	Dir, Name string
	Old, New  []byte
}

// Path returns the file's path.
func (c Change) Path() string { return filepath.Join(c.Dir, filepath.FromSlash(c.Name)) }

// Edit returns the change that turns one file, such as a lock, from before into after, or none.
func Edit(file string, before, after []byte) []Change {
	if after == nil || same(before, after) {
		return nil
	}
	return []Change{{filepath.Dir(file), filepath.Base(file), before, after}}
}

// same lets a checkout with Windows line ends count as up to date.
func same(onDisk, wanted []byte) bool {
	return bytes.Equal(onDisk, wanted) || bytes.Equal(bytes.ReplaceAll(onDisk, []byte("\r\n"), []byte("\n")), wanted)
}

// plan is the outcome of comparing some files with the disk.
type plan struct {
	changes  []Change
	problems diag.List
}

func joined(plans []plan) (all plan) {
	for _, p := range plans {
		all.changes = append(all.changes, p.changes...)
		all.problems = append(all.problems, p.problems...)
	}
	return all
}

// Plan returns what must change in the directories. It writes nothing.
func Plan(outputs []Directory) ([]Change, diag.List) {
	all := joined(parallel.Map(outputs, Directory.plan))
	return all.changes, all.problems
}

func (o Directory) plan() plan {
	wanted := make(map[string][]byte, len(o.Files))
	for _, f := range o.Files {
		wanted[f.Name] = f.Data
	}
	found, problems := o.list(wanted)
	p := joined(parallel.Map(found, func(e entry) plan { return o.compare(e, wanted[e.name]) }))
	for _, e := range found {
		delete(wanted, e.name)
	}
	for name, data := range wanted {
		p.changes = append(p.changes, Change{o.Dir, name, nil, data})
	}
	slices.SortFunc(p.changes, func(a, b Change) int { return strings.Compare(a.Name, b.Name) })
	return plan{p.changes, append(problems, p.problems...)}
}

type entry struct {
	name    string
	regular bool
}

// list returns what is in the directory and in its level directories.
func (o Directory) list(wanted map[string][]byte) (found []entry, problems diag.List) {
	levels := map[string]bool{}
	for name := range wanted {
		levels[path.Dir(name)] = true
	}
	top, err := os.ReadDir(o.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, diag.FileError(o.Dir, err)
	}
	for _, e := range top {
		name := e.Name()
		dir := filepath.Join(o.Dir, e.Name())
		switch {
		case levels[name] && !e.IsDir():
			problems = append(problems,
				diag.Errorf(dir, "is in the way of a level's directory, and render follows no link here; move it")...)
		case e.IsDir() && (levels[name] || (o.MayOwn != nil && o.MayOwn(name))):
			inner, err := os.ReadDir(dir)
			problems = append(problems, diag.FileError(dir, err)...)
			for _, e := range inner {
				found = append(found, entry{name + "/" + e.Name(), e.Type().IsRegular()})
			}
		default:
			found = append(found, entry{name, e.Type().IsRegular()})
		}
	}
	return found, problems
}

func (o Directory) compare(e entry, wanted []byte) plan {
	c := Change{Dir: o.Dir, Name: e.name, New: wanted}
	base := path.Base(e.name)
	ext := path.Ext(base)
	if e.regular && (ext == ".yaml" || ext == ".yml" || wanted != nil) {
		var err error
		c.Old, err = yamltree.ReadFile(c.Path())
		if err != nil {
			return plan{problems: diag.FileError(c.Path(), err)}
		}
	}
	switch ours := IsOurs(c.Old); {
	case !ours && wanted != nil:
		return plan{problems: diag.Errorf(c.Path(),
			"was not written by render, which never overwrites another's file; move it, or choose another directory")}
	case !ours || (wanted != nil && same(c.Old, wanted)):
		return plan{}
	}
	return plan{changes: []Change{c}}
}
