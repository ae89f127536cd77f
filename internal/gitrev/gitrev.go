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
	return git(dir, nil, "", "rev-parse", "--show-toplevel")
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

// git returns a command's output, less its last newline.
func git(dir string, env []string, stdin string, args ...string) (string, error) {
	cmd := exec.Command("git", append([]string{"-C", dir}, args...)...)
	cmd.Env, cmd.Stdin = append(os.Environ(), env...), strings.NewReader(stdin)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", fmt.Errorf("git %s: %s", args[0], bytes.TrimSpace(exit.Stderr))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}
