package fn

import (
	"time"

	"render.gitops.dev/render/internal/applier/appliers"
	"render.gitops.dev/render/internal/applier/flux"
)

// File is one file of an output directory.
type File struct {
	// Name is the path in the directory, with forward slashes.
	Name string
	Data []byte
}

// FileOptions are the settings of an output directory.
type FileOptions struct {
	// AllowSecrets lets a Secret's plain data into the files.
	AllowSecrets bool
	Flux         FluxOptions
}

// FluxOptions are the part of FileOptions that LayoutFlux reads. Each is the --flux- flag of the same name.
type FluxOptions struct {
	// Path is the output directory, from the root of the source.
	Path string
	// Source is [KIND/][NAMESPACE/]NAME. The default is GitRepository/flux-system/flux-system.
	Source string
	// Namespace is where the Kustomizations go. The default is the source's.
	Namespace string
	// ServiceAccount is the account that Flux applies everything as.
	ServiceAccount string
	// TargetNamespace replaces the namespace of every object.
	TargetNamespace string
	// Substitute holds variables, and SubstituteFrom the objects with more: [ConfigMap/|Secret/]NAME.
	// Either needs Options.Variables.
	Substitute     map[string]string
	SubstituteFrom []string
	// DecryptionSecret holds the SOPS keys.
	DecryptionSecret string
	// Timeout is how long a level waits to be healthy before it retries. The default is two minutes.
	Timeout time.Duration
}

// Files returns the output directory, in the layout that the render was given.
func (r *Result) Files(opts FileOptions) ([]File, error) {
	settings := appliers.Settings{Flux: flux.Options(opts.Flux)}
	render := *r.render
	render.Objects = r.rendered()
	made, problems := render.Files(settings, opts.AllowSecrets)
	if problems.Failed() {
		return nil, errorOf(problems)
	}
	files := make([]File, len(made))
	for i, file := range made {
		files[i] = File(file)
	}
	return files, nil
}
