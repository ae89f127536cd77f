package workload

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"render.gitops.dev/render/internal/kube/kinds"
	"render.gitops.dev/render/internal/yamltree"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

func (b *builder) configMap(name string, data map[string]string) corev1.LocalObjectReference {
	b.add(kinds.ConfigMap, &corev1.ConfigMap{ObjectMeta: b.objectMeta(name, nil, nil), Data: data})
	return corev1.LocalObjectReference{Name: name}
}

// config adds the ConfigMap that c loads as environment.
func (b *builder) config(c container) []corev1.EnvFromSource {
	if len(c.Config) == 0 {
		return nil
	}
	data := make(map[string]string, len(c.Config))
	for key, v := range c.Config {
		data[key] = b.valueOrTemplate(yamltree.Join(c.field+".config", key), v.Value, v.Template)
	}
	return []corev1.EnvFromSource{{ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: b.configMap(
		b.name(c.key), data)}}}
}

// files adds the ConfigMap of c's files and its volume. Each file has its own mount, so that it hides no neighbour.
func (b *builder) files(c container, pod *corev1.PodSpec) (mounts []corev1.VolumeMount) {
	if len(c.Files) == 0 {
		return nil
	}
	if b.source.Annotation(api.Restart) == "false" {
		b.warnf(c.field+".files", "a running pod never sees a change to these files, and restart is off; "+
			"mount a ConfigMap through volumes for a program that reloads")
	}
	volume := strings.TrimPrefix(c.key+"-files", "-")
	data := map[string]string{}
	source := new(corev1.ConfigMapVolumeSource)
	anyMode := false
	for _, name := range sortedKeys(c.Files) {
		f := c.Files[name]
		key := fileKey(name)
		field := yamltree.Join(c.field+".files", name)
		if !path.IsAbs(name) || path.Clean(name) != name || name == "/" {
			b.errorf(field, "must be the absolute path of a file, such as %s",
				path.Join("/", cmp.Or(strings.Trim(name, "/"), "file")))
		}
		data[key] = b.valueOrTemplate(field, f.Value, f.Template)
		anyMode = anyMode || f.Mode != nil
		source.Items = append(source.Items, corev1.KeyToPath{Key: key, Path: key, Mode: f.Mode})
		mounts = append(mounts, corev1.VolumeMount{Name: volume, MountPath: name, SubPath: key, ReadOnly: true})
	}
	if !anyMode {
		source.Items = nil
	}
	source.LocalObjectReference = b.configMap(b.name(volume), data)
	pod.Volumes = append(pod.Volumes, corev1.Volume{Name: volume, VolumeSource: corev1.VolumeSource{ConfigMap: source}})
	return mounts
}

// fileKey turns /etc/app.conf into etc_app.conf, with a digest where another path could give the same key.
func fileKey(name string) string {
	const longest = 200
	name = strings.TrimPrefix(name, "/")
	key := strings.Map(func(r rune) rune {
		if r == '-' || r == '.' || (r >= '0' && r <= '9') || (r >= 'a' && r <= 'z') || (r >= 'A' && r <= 'Z') {
			return r
		}
		return '_'
	}, name)
	if strings.ReplaceAll(key, "_", "/") == name && len(key) <= longest && !strings.HasPrefix(key, "..") {
		return key
	}
	sum := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%x_%s", sum[:4], key[max(0, len(key)-longest):])
}
