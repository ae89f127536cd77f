package git

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Tree is a directory with the files of one side: a copy, or the work tree itself.
type Tree struct {
	// Dir stands for the top of the repository.
	Dir  string
	root string
	// label stands for Dir in messages.
	label string
	// copied is nil for the work tree.
	copied *index
}

func (t *Tree) readCommit(commit string) error { return t.copied.readCommit(commit) }

// readWorkTree takes a sparse work tree as Git has it: the files on the disk, and the others from the index.
// What that adds to Git's objects goes to the temporary directory.
func (t *Tree) readWorkTree() error {
	paths, err := run(t.root, nil, "", "rev-parse", "--path-format=absolute", "--git-path", "index",
		"--git-path", "objects")
	if err != nil {
		return err
	}
	indexPath, objects, _ := strings.Cut(paths, "\n")
	staged, err := os.ReadFile(indexPath)
	if err != nil {
		return err
	}
	ownObjects := t.copied.file + ".objects"
	if err := errors.Join(os.WriteFile(t.copied.file, staged, 0o600), os.Mkdir(ownObjects, 0o700)); err != nil {
		return err
	}
	t.copied.env = append(t.copied.env,
		"GIT_OBJECT_DIRECTORY="+ownObjects, "GIT_ALTERNATE_OBJECT_DIRECTORIES="+strconv.Quote(objects))
	if _, err := t.copied.git("", "add", "--all"); err != nil {
		return err
	}
	tree, err := t.copied.git("", "write-tree")
	if err != nil {
		return err
	}
	return t.copied.readCommit(tree)
}

// Path returns where a path of the work tree is on this side.
func (t *Tree) Path(path string) (string, error) {
	if t.copied == nil {
		return path, nil
	}
	relative, err := Within(t.root, path)
	return filepath.Join(t.Dir, relative), err
}

// Files returns the paths, from the top, of the files of a copy.
func (t *Tree) Files() (names []string) {
	for _, e := range t.copied.entries {
		names = append(names, e.name)
	}
	return names
}

// Shown returns text with each path into the copy as the user knows it.
func (t *Tree) Shown(text string) string {
	if t.copied == nil {
		return text
	}
	return strings.NewReplacer(t.Dir+string(filepath.Separator), t.label, t.Dir, t.label+".").Replace(text)
}

// ShownFile is Shown for a path, which may be relative to the current directory.
func (t *Tree) ShownFile(path string) string {
	if t.copied == nil || path == "" {
		return path
	}
	absolute, _ := filepath.Abs(path) // the current directory has been read already
	return t.Shown(absolute)
}
