package registry

import (
	"encoding/base64"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPodmansCredentialsCountBesideAnEmptyDockerConfig(t *testing.T) {
	registry := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "me" || password != "secret" {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	defer registry.Close()
	host := strings.TrimPrefix(registry.URL, "http://")
	login := `{"auths": {"` + host + `/team": {"auth": "` + base64.StdEncoding.EncodeToString([]byte("me:secret")) + `"}}}`

	for variable, file := range map[string]string{
		"XDG_RUNTIME_DIR": "containers/auth.json",
		"HOME":            ".config/containers/auth.json",
	} {
		t.Run(variable, func(t *testing.T) {
			dir := t.TempDir()
			for _, name := range []string{"REGISTRY_AUTH_FILE", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "HOME"} {
				t.Setenv(name, "")
			}
			t.Setenv(variable, dir)
			t.Setenv("DOCKER_CONFIG", dir)
			for name, text := range map[string]string{"config.json": "{}", file: login} {
				path := filepath.Join(dir, name)
				if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
					t.Fatal(err)
				}
			}
			if _, err := pin(t.Context(), host+"/team/app:1"); err != nil {
				t.Error(err)
			}
			if _, err := pin(t.Context(), host+"/other/app:1"); err == nil {
				t.Error("the login was used for a repository that it is not for")
			}
		})
	}
}
