package git

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// The modes by which Git marks what is not a plain file.
const (
	linkMode      = "120000"
	submoduleMode = "160000"
)

// entry is one file or submodule of a commit.
type entry struct{ mode, object, name string }

// index copies the files of a commit to a directory, by way of a Git index of its own.
type index struct {
	// repo is where Git runs, and dir where the files go.
	repo, dir string
	file      string
	env       []string

	entries []entry
	// pending are the files that are not in dir yet.
	pending []string
	// lacks holds the submodules that this clone has never fetched.
	lacks map[string]bool
}

func newIndex(repo, dir, file string) *index {
	return &index{repo: repo, dir: dir, file: file, env: []string{"GIT_INDEX_FILE=" + file}, lacks: map[string]bool{}}
}

func (x *index) git(stdin string, args ...string) (string, error) {
	return run(x.repo, x.env, stdin, args...)
}

func listIndex(repo string, env []string) (entries []entry, err error) {
	listing, err := run(repo, env, "", "ls-files", "--stage", "-z")
	for line := range strings.FieldsFuncSeq(listing, func(r rune) bool { return r == 0 }) {
		info, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(info)
		entries = append(entries, entry{mode: fields[0], object: fields[1], name: filepath.FromSlash(name)})
	}
	return entries, err
}

func (x *index) readCommit(commit string) (err error) {
	if err := os.RemoveAll(x.file); err != nil {
		return err
	}
	if _, err := x.git("", "read-tree", "--no-sparse-checkout", commit); err != nil {
		return err
	}
	x.entries, err = listIndex(x.repo, x.env)
	if err != nil {
		return err
	}
	for i, e := range x.entries {
		if e.mode != submoduleMode {
			x.pending = append(x.pending, e.name)
		} else if err := x.copySubmodule(e, x.file+"."+strconv.Itoa(i)); err != nil {
			return err
		}
	}
	return nil
}

// copySubmodule copies one whole, if this clone has it.
func (x *index) copySubmodule(e entry, indexFile string) error {
	gitDir := x.gitDirOf(e.name)
	if gitDir == "" {
		x.lacks[e.name] = true
		return nil
	}
	inner := newIndex(filepath.Join(x.repo, e.name), filepath.Join(x.dir, e.name), indexFile)
	if err := os.MkdirAll(inner.dir, 0o700); err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(inner.repo, ".git")); err != nil {
		// It has left the work tree, which its configuration still names.
		inner.repo = inner.dir
		inner.env = append(inner.env, "GIT_DIR="+gitDir, "GIT_WORK_TREE="+inner.dir)
	}
	err := inner.readCommit(e.object)
	if err == nil {
		_, err = inner.fill(func(string) bool { return true })
	}
	if err != nil {
		return fmt.Errorf("the submodule %s lacks the base's commit; fetch it: %w", e.name, err)
	}
	return nil
}

// gitDirOf finds the repository of a submodule, or returns "". Git keeps that of a removed one, under its name.
func (x *index) gitDirOf(path string) string {
	candidates := []string{filepath.Join(x.repo, path, ".git")}
	modules, _ := x.git("", "rev-parse", "--path-format=absolute", "--git-path", "modules")
	paths, _ := x.git("", "config", "--blob", ":.gitmodules", "-z", "--get-regexp", `^submodule\..*\.path$`)
	for setting := range strings.SplitSeq(paths, "\x00") {
		key, value, _ := strings.Cut(setting, "\n")
		name := strings.TrimSuffix(strings.TrimPrefix(key, "submodule."), ".path")
		if filepath.FromSlash(value) == path && filepath.IsLocal(name) {
			candidates = append(candidates, filepath.Join(modules, name))
		}
	}
	for _, dir := range candidates {
		if _, err := os.Stat(dir); err == nil {
			return dir
		}
	}
	return ""
}

// fill copies the pending files that are wanted. A link could lead to any file, so with links it copies all.
func (x *index) fill(wanted func(name string) bool) (more bool, err error) {
	hasLinks := slices.ContainsFunc(x.entries, func(e entry) bool { return e.mode == linkMode })
	var names strings.Builder
	var left []string
	for _, name := range x.pending {
		if hasLinks || wanted(name) {
			names.WriteString(filepath.ToSlash(name) + "\x00")
		} else {
			left = append(left, name)
		}
	}
	x.pending = left
	_, err = x.git(names.String(), "checkout-index", "--prefix="+filepath.ToSlash(x.dir)+"/", "-z", "--stdin")
	return names.Len() > 0, err
}
