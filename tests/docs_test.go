package tests

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"render.gitops.dev/render/tests/fleet"
)

// blocks returns a page's fenced blocks of one language.
func blocks(t *testing.T, page, language string) (found []string) {
	for _, m := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(read(t, root, page), -1) {
		found = append(found, m[1])
	}
	return found
}

func TestTheREADMEsConfigGivesWhatStandsBesideIt(t *testing.T) {
	dir := t.TempDir()
	yaml := blocks(t, "README.md", "yaml")
	check(t, fleet.Files{"db.yaml": yaml[0]}.Write(dir))
	exits(t, 0, dir, "render", "build", "db.yaml", "-o", "out")
	if got, want := slices.Sorted(maps.Keys(snapshot(t, dir)))[1:], strings.Fields(blocks(t, "README.md",
		"text")[0]); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	check(t, fleet.Files{"db.yaml": strings.Replace(yaml[0], "10Gi", "20Gi", 1)}.Write(dir))
	armed := exits(t, 0, dir, "render", "build", "db.yaml").stdout
	for line := range strings.Lines(yaml[1]) {
		if !strings.Contains(armed, line) {
			t.Errorf("the output lacks %q", line)
		}
	}
}

func TestTheResizeWalkthroughRunsAsWritten(t *testing.T) {
	for _, name := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		t.Setenv(name+"_NAME", "test")
		t.Setenv(name+"_EMAIL", "test@example.com")
	}
	out := exits(t, 0, t.TempDir(), "sh", "-e", "-c", strings.Join(blocks(t, "docs/review.md", "sh")[1:], "")).stdout
	for _, want := range blocks(t, "docs/review.md", "text") {
		if !strings.Contains(out, want) {
			t.Errorf("the output lacks:\n%s\nin:\n%s", want, out)
		}
	}
}

func TestEveryCommandsHelpHasAnExample(t *testing.T) {
	commands := regexp.MustCompile(`(?m)^  (\w+) {2,}[A-Z]`).FindAllStringSubmatch(exits(t, 0, root, "render",
		"help").stdout, -1)
	if len(commands) == 0 {
		t.Fatal("the overview lists no command")
	}
	for _, m := range commands {
		if _, examples, _ := strings.Cut(exits(t, 0, root, "render", m[1], "--help").stdout,
			"Examples:"); !strings.Contains(examples, "render "+m[1]) {
			t.Errorf("render %s --help has no example", m[1])
		}
	}
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	for _, pattern := range []string{"*.md", "docs/*.md", "examples/*.md", "examples/*/*.md"} {
		pages, _ := filepath.Glob(filepath.Join(root, pattern))
		for _, page := range pages {
			for _, m := range regexp.MustCompile(`\]\(([^):#]+)[#)]`).FindAllStringSubmatch(read(t, page), -1) {
				if _, err := os.Stat(filepath.Join(filepath.Dir(page), m[1])); err != nil {
					t.Errorf("%s: %v", page, err)
				}
			}
		}
	}
}
