// Package tests runs the built binary as a user would. It needs only Go; tests/e2e has what needs other tools.
package tests

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// root is the top of the repository.
var root, _ = filepath.Abs("..")

func TestMain(m *testing.M) {
	bin, err := os.MkdirTemp("", "render-bin-")
	if err == nil {
		err = install(bin)
	}
	code := 1
	if err == nil {
		code = m.Run()
	} else {
		fmt.Fprintln(os.Stderr, err)
	}
	_ = os.RemoveAll(bin)
	os.Exit(code)
}

// install puts render and the real kustomize first on PATH.
func install(bin string) error {
	for dir, pkg := range map[string]string{root: "./cmd/render", filepath.Join(root, "tools"): "tool"} {
		cmd := exec.Command("go", "install", pkg)
		cmd.Dir = dir
		cmd.Env = append(os.Environ(), "GOBIN="+bin)
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("go install %s: %w\n%s", pkg, err, out)
		}
	}
	return os.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
}

// result is how a process ended.
type result struct {
	stdout, stderr string
	code           int
}

func start(dir, stdin string, args ...string) (result, error) {
	var stdout, stderr strings.Builder
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = dir
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		return result{}, err
	}
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}, nil
}

// exits runs a command in dir, and fails the test unless it ends with code.
func exits(t *testing.T, code int, dir string, args ...string) result {
	t.Helper()
	r, err := start(dir, "", args...)
	if err != nil || r.code != code {
		t.Fatalf("%s: exit %d (%v), want %d\n%.3000s%.3000s", strings.Join(args, " "), r.code, err, code, r.stdout, r.stderr)
	}
	return r
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	check(t, err)
	return string(data)
}
