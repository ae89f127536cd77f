package main

import (
	"archive/tar"
	"bytes"
	"io"
	"maps"
	"os"
	"slices"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// writeImage writes an OCI layout with one image for every architecture in binaries, tagged with version.
func writeImage(dir, version string, binaries map[string]string) error {
	var platforms v1.ImageIndex = empty.Index
	for _, arch := range slices.Sorted(maps.Keys(binaries)) {
		image, err := newImage(arch, binaries[arch])
		if err != nil {
			return err
		}
		platforms = mutate.AppendManifests(platforms, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: "linux", Architecture: arch}}})
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	tag := v1.Descriptor{Annotations: map[string]string{"org.opencontainers.image.ref.name": version}}
	_, err := layout.Write(dir, mutate.AppendManifests(empty.Index, mutate.IndexAddendum{Add: platforms, Descriptor: tag}))
	return err
}

// newImage is a KRM function by its entry point, and Argo CD's sidecar by its plugin.yaml and its user.
func newImage(arch, binary string) (v1.Image, error) {
	content, err := archive([][2]string{
		{"usr/", ""}, {"usr/bin/", ""}, {"usr/bin/render", binary},
		{"home/", ""}, {"home/argocd/", ""}, {"home/argocd/cmp-server/", ""}, {"home/argocd/cmp-server/config/", ""},
		{"home/argocd/cmp-server/config/plugin.yaml", "examples/argocd/plugin.yaml"},
	})
	if err != nil {
		return nil, err
	}
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content)), nil }, tarball.WithMediaType(types.OCILayer))
	if err != nil {
		return nil, err
	}
	image, err := mutate.ConfigFile(mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON), &v1.ConfigFile{
		OS: "linux", Architecture: arch, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{Entrypoint: []string{"/usr/bin/render"}, Env: []string{"PATH=/usr/bin"}, User: "999"},
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(image, layer)
}

// archive makes a tar of pairs of a name and the file to copy there. With no file, the name is a directory.
func archive(entries [][2]string) ([]byte, error) {
	var buffer bytes.Buffer
	w := tar.NewWriter(&buffer)
	for _, entry := range entries {
		var data []byte
		var err error
		if entry[1] != "" {
			data, err = os.ReadFile(entry[1])
		}
		if err == nil {
			err = w.WriteHeader(&tar.Header{Name: entry[0], Mode: 0o755, Size: int64(len(data))})
		}
		if err == nil {
			_, err = w.Write(data)
		}
		if err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return buffer.Bytes(), err
}
