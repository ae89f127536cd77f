// Package gitrev copies a commit's files out of Git, and leaves the work tree and the index alone.
package gitrev

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Root returns the top of the work tree that path is in. path need not exist.
func Root(path string) (string, error) {
	dir, _ := existing(path)
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		dir = filepath.Dir(dir)
	}
	return git(dir, nil, "rev-parse", "--show-toplevel")
}

// existing splits path into its longest part that exists, with links resolved, and the rest.
func existing(path string) (dir, rest string) {
	dir, _ = filepath.Abs(path) // a failure shows when git runs
	for {
		resolved, err := filepath.EvalSymlinks(dir)
		if err == nil || dir == filepath.Dir(dir) {
			return resolved, rest
		}
		dir, rest = filepath.Dir(dir), filepath.Join(filepath.Base(dir), rest)
	}
}

// Within returns path as seen from root.
func Within(root, path string) (string, error) {
	dir, rest := existing(path)
	relative, err := filepath.Rel(root, filepath.Join(dir, rest))
	if err != nil || !filepath.IsLocal(relative) {
		return "", fmt.Errorf("%s is outside the Git repository at %s", path, root)
	}
	return relative, nil
}

// Copy is the files of one commit, in a temporary directory.
type Copy struct {
	// Dir stands for Root.
	Dir, Root string
	temp      string
}

// Checkout copies the commit ref of the repository that path is in.
func Checkout(ref, path string) (_ *Copy, err error) {
	root, err := Root(path)
	if err != nil {
		return nil, fmt.Errorf("--base needs a Git repository: %w", err)
	}
	commit, err := git(root, nil, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if err != nil {
		return nil, fmt.Errorf("--base %q is not a commit in this repository; in a shallow clone, fetch it first", ref)
	}
	temp, err := os.MkdirTemp("", "render-base-")
	if err != nil {
		return nil, err
	}
	temp, _ = existing(temp)
	c := &Copy{filepath.Join(temp, "tree", filepath.Base(root)), root, temp}
	index := []string{"GIT_INDEX_FILE=" + filepath.Join(temp, "index")}
	if _, err = git(root, index, "read-tree", "--no-sparse-checkout", commit); err == nil {
		_, err = git(root, index, "checkout-index", "--all", "--prefix="+filepath.ToSlash(c.Dir)+"/")
	}
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// Path returns where a path of the work tree is in the copy.
func (c *Copy) Path(path string) (string, error) {
	relative, err := Within(c.Root, path)
	return filepath.Join(c.Dir, relative), err
}

// Close removes the copy.
func (c *Copy) Close() error { return os.RemoveAll(c.temp) }

func git(dir string, env []string, args ...string) (string, error) {
	cmd := exec.Command("git", append([]string{"-C", dir}, args...)...)
	cmd.Env = append(os.Environ(), env...)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", fmt.Errorf("git %s: %s", args[0], bytes.TrimSpace(exit.Stderr))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}
