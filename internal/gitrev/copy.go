package gitrev

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Copy holds files of one commit in a temporary directory.
type Copy struct {
	// Dir stands for Root.
	Dir, Root string
	temp      string
	// pending are the commit's files that are not in Dir yet.
	pending  []string
	hasLinks bool
}

// Open prepares an empty copy of the commit ref, in the repository that path is in.
func Open(ref, path string) (*Copy, error) {
	root, err := Root(path)
	if err != nil {
		return nil, fmt.Errorf("--base needs a Git repository: %w", err)
	}
	commit, err := git(root, nil, "", "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if err != nil {
		return nil, fmt.Errorf("--base %q is not a commit in this repository; in a shallow clone, fetch it first", ref)
	}
	temp, err := os.MkdirTemp("", "render-base-")
	if err != nil {
		return nil, err
	}
	temp, _ = existing(temp)
	c := &Copy{Dir: filepath.Join(temp, "tree", filepath.Base(root)), Root: root, temp: temp}
	if err := c.list(commit); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func (c *Copy) list(commit string) error {
	if _, err := c.git("", "read-tree", "--no-sparse-checkout", commit); err != nil {
		return err
	}
	listing, err := c.git("", "ls-files", "--stage", "-z")
	for entry := range strings.FieldsFuncSeq(listing, func(r rune) bool { return r == 0 }) {
		info, name, _ := strings.Cut(entry, "\t")
		if c.hasLinks = c.hasLinks || strings.HasPrefix(info, "120000"); strings.HasPrefix(info, "160000") {
			err = errors.Join(err, c.submodule(name, strings.Fields(info)[1]))
		} else {
			c.pending = append(c.pending, name)
		}
	}
	return err
}

// submodule copies one whole, if the work tree has it. If not, it is empty on both sides.
func (c *Copy) submodule(name, commit string) error {
	inner := &Copy{Dir: filepath.Join(c.Dir, name), Root: filepath.Join(c.Root, name)}
	if _, err := os.Stat(filepath.Join(inner.Root, ".git")); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var err error
	if inner.temp, err = os.MkdirTemp(c.temp, ""); err == nil {
		err = inner.list(commit)
	}
	if err == nil {
		_, err = inner.Fill(func(string) bool { return true })
	}
	if err != nil {
		return fmt.Errorf("the submodule %s lacks the base's commit; fetch it: %w", name, err)
	}
	return nil
}

// git runs with an index of the copy's own.
func (c *Copy) git(stdin string, args ...string) (string, error) {
	return git(c.Root, []string{"GIT_INDEX_FILE=" + filepath.Join(c.temp, "index")}, stdin, args...)
}

// Fill copies the files whose place in Dir is wanted, and reports whether there were any that it did not have.
// A link could lead to any file, so with links it copies all.
func (c *Copy) Fill(wanted func(path string) bool) (bool, error) {
	var names strings.Builder
	c.pending = slices.DeleteFunc(c.pending, func(name string) bool {
		take := c.hasLinks || wanted(filepath.Join(c.Dir, name))
		if take {
			names.WriteString(name + "\x00")
		}
		return take
	})
	_, err := c.git(names.String(), "checkout-index", "--prefix="+filepath.ToSlash(c.Dir)+"/", "-z", "--stdin")
	return names.Len() > 0, err
}

// Path returns where a path of the work tree is in the copy.
func (c *Copy) Path(path string) (string, error) {
	relative, err := Within(c.Root, path)
	return filepath.Join(c.Dir, relative), err
}

// Close removes the copy.
func (c *Copy) Close() error { return os.RemoveAll(c.temp) }
