package registry

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/crane"
	server "github.com/google/go-containerregistry/pkg/registry"
)

// serve starts a registry on loopback. Its repository private wants a login.
func serve(t *testing.T) *httptest.Server {
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	registry := server.New(server.Logger(log.New(io.Discard, "", 0)))
	s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/v2/private/") {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		registry.ServeHTTP(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

func push(t *testing.T, ref string, files map[string][]byte) (digest string) {
	image, err := crane.Image(files)
	if err == nil {
		err = crane.Push(image, ref)
	}
	if err == nil {
		digest, err = crane.Digest(ref)
	}
	if err != nil {
		t.Fatal(err)
	}
	return digest
}

// update runs on a file with text, and returns what the file holds afterwards.
func update(t *testing.T, u Update, text string) (string, error) {
	path := filepath.Join(t.TempDir(), "images.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	_, problems := u.Run(t.Context(), []string{path})
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data), problems.Err()
}

const head = "# Our images.\napiVersion: render.gitops.dev/v1alpha1\nkind: ImageSet\nmetadata: {name: a}\n"

func TestASetIsFilledAndPinnedAndKeepsItsComments(t *testing.T) {
	host := serve(t).Listener.Addr().String()
	release := push(t, host+"/release:4", map[string][]byte{"release-manifests/image-references": []byte(
		`{"metadata": {"name": "4.20"}, "spec": {"tags": [{"name": "cli", "from": {"name": "example.com/cli@sha256:1"}}]}}`)})
	own := push(t, host+"/own:1", map[string][]byte{"a": nil})
	other := "---\n\nkind:   ConfigMap  # odd spacing stays\napiVersion: v1\nmetadata: {name: a}\n"
	before := other + "---\n" + head + "spec:\n  releaseImage: " + host +
		"/release:4 # bump me\n  images:\n    # Ours.\n    own: " + host + "/own:1\n" + other
	want := other + "---\n" + head + "spec:\n  releaseImage: " + host + "/release:4@" + release +
		" # bump me\n  images:\n    # Ours.\n    own: " + host + "/own:1@" + own +
		"\n    cli: example.com/cli@sha256:1\n  version: \"4.20\"\n" + other
	for _, ending := range []string{"\n", "\r\n"} {
		for _, text := range []string{before, want} {
			if got, err := update(t, Update{}, strings.ReplaceAll(text, "\n", ending)); err != nil ||
				got != strings.ReplaceAll(want, "\n", ending) {
				t.Errorf("got (%v):\n%s\nwant:\n%s", err, got, want)
			}
		}
	}
}

func TestAFailureSaysWhyAndLeavesTheFileAsItWas(t *testing.T) {
	host := serve(t).Listener.Addr().String()
	closed := serve(t)
	closed.Close()
	push(t, host+"/own:1", map[string][]byte{"a": nil})
	for spec, want := range map[string]string{
		"images: {a: " + host + "/own:1, b: " + host + "/own:2}":        "spec.images.b: " + host + "/own:2 was not found",
		"releaseImage: " + host + "/private:1":                          "unauthorised",
		"releaseImage: " + closed.Listener.Addr().String() + "/release": "is unreachable",
		"releaseImage: " + host + "/own:1":                              "is not a release image",
		"images: {a: NOT VALID}":                                        "is not an image reference",
	} {
		text := head + "spec:\n  " + spec + "\n"
		if got, err := update(t, Update{}, text); err == nil || !strings.Contains(err.Error(), want) || got != text {
			t.Errorf("%s: got %v, want %q; the file is now:\n%s", spec, err, want, got)
		}
	}
}

func TestReleaseInfoFillsOnlyTheSetThatIsPicked(t *testing.T) {
	release := &Release{Version: "4.1.0", Images: map[string]string{"cli": "example.com/cli@sha256:1"}}
	both := head + "---\n" + strings.Replace(head, "name: a", "name: b", 1)
	if got, err := update(t, Update{Release: release}, both); err == nil || got != both {
		t.Errorf("got (%v):\n%s", err, got)
	}
	if got, err := update(t, Update{Release: release, Set: "b"}, both); err != nil ||
		got != both+"spec:\n  version: 4.1.0\n  images:\n    cli: example.com/cli@sha256:1\n" {
		t.Errorf("got (%v):\n%s", err, got)
	}
}
