package output

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"render.gitops.dev/render/internal/diag"
)

// transaction locks the output directories against concurrent runs. Its roots keep every write inside them.
type transaction struct {
	roots   map[string]*os.Root
	locks   []*flock.Flock
	created []string
	steps   []*step
}

func (t *transaction) open(dirs []string) error {
	resolved := map[string]*os.Root{}
	for _, dir := range dirs {
		if t.roots[dir] != nil {
			continue
		}
		path, err := t.create(dir)
		if err == nil {
			t.roots[dir], err = os.OpenRoot(dir)
		}
		if err != nil {
			delete(t.roots, dir)
			return diag.FileError(dir, err)
		}
		resolved[path] = t.roots[dir]
	}
	// Every run takes its locks in the same order, so none waits in a circle.
	for _, path := range slices.Sorted(maps.Keys(resolved)) {
		lock := directoryLock(path)
		if err := lock.Lock(); err != nil {
			return diag.FileError(path, err)
		}
		t.locks = append(t.locks, lock)
		if err := sweep(resolved[path]); err != nil {
			return diag.FileError(path, err)
		}
	}
	return nil
}

// create makes dir, notes what it made, and returns its real path.
func (t *transaction) create(dir string) (string, error) {
	path, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	var missing []string
	for p := path; p != filepath.Dir(p); p = filepath.Dir(p) {
		if _, err := os.Lstat(p); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		missing = append(missing, p)
	}
	t.created = append(missing, t.created...)
	if missing != nil {
		if err := os.MkdirAll(path, 0o777); err != nil {
			return "", err
		}
	}
	return filepath.EvalSymlinks(path)
}

// directoryLock locks the directory itself, which leaves no file behind. Windows cannot.
func directoryLock(path string) *flock.Flock {
	if runtime.GOOS == "windows" {
		return flock.New(filepath.Join(os.TempDir(),
			fmt.Sprintf("render-%.8x.lock", sha256.Sum256([]byte(strings.ToLower(path))))))
	}
	return flock.New(path, flock.SetFlag(os.O_RDONLY))
}

// sweep removes what a killed run had staged.
func sweep(root *os.Root) error {
	dir, err := root.Open(".")
	if err != nil {
		return err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(0)
	for _, name := range names {
		if strings.HasPrefix(name, tempPrefix) {
			err = errors.Join(err, root.Remove(name))
		}
	}
	return err
}

// close undoes what an unfinished commit left. Its errors would only hide the one that led here.
func (t *transaction) close() {
	for _, s := range t.steps {
		_ = s.root.Remove(s.temp)
	}
	for _, root := range t.roots {
		_ = root.Close()
	}
	for _, dir := range t.created {
		_ = os.Remove(dir)
	}
	for _, lock := range t.locks {
		_ = lock.Unlock()
	}
}
