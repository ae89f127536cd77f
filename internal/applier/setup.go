package applier

import (
	"fmt"
	"slices"

	"render.gitops.dev/render/internal/output"
)

// Directory returns the content of one of an output directory's files, or nil. The name has forward slashes.
type Directory func(name string) []byte

// Setup holds the settings of an output directory that are unsafe to change once it is deployed.
type Setup struct {
	// Layout is "" for a directory that render has not written.
	Layout string
	// TargetNamespace replaces every object's namespace, and ServiceAccount is whose rights apply them.
	TargetNamespace, ServiceAccount string
}

// Danger is the harm in a change of setup.
type Danger struct {
	// What says what changes, and what the applier would do.
	What string
	// Steps says how to make the change safely.
	Steps string
}

// DangerOfChangeTo returns what would go wrong if a directory that is in use got another setup, or nil.
func (s Setup) DangerOfChangeTo(next Setup) *Danger {
	const rebuild = "delete the directory and build again"
	switch {
	case s.Layout == "" || next.Layout == "":
		return nil
	case s.Layout != next.Layout:
		return &Danger{
			What: fmt.Sprintf("the layout changes from %s to %s, which can make the applier prune everything", s.Layout,
				next.Layout),
			Steps: fmt.Sprintf("To keep it, pass --layout %s. To switch: turn pruning off (prune: false on your Flux "+
				"Kustomization, or in the Application) and sync; %s; merge and sync; then turn pruning on again", s.Layout,
				rebuild),
		}
	case s.TargetNamespace != next.TargetNamespace:
		return &Danger{
			What: fmt.Sprintf("the target namespace changes from %q to %q, so Flux would start everything anew there, "+
				"on empty volumes", s.TargetNamespace, next.TargetNamespace),
			Steps: "Pass the same --flux-target-namespace as before. If the move is meant, " + rebuild,
		}
	case s.ServiceAccount != "" && next.ServiceAccount == "":
		return &Danger{
			What:  "the levels lose their service account, and would be applied with the rights of Flux itself",
			Steps: fmt.Sprintf("Pass --flux-service-account %s. If that is meant, %s", s.ServiceAccount, rebuild),
		}
	}
	return nil
}

// DirectoryOf returns the Directory that files would make.
func DirectoryOf(files []output.File) Directory {
	return func(name string) []byte {
		i := slices.IndexFunc(files, func(f output.File) bool { return f.Name == name })
		if i < 0 {
			return nil
		}
		return files[i].Data
	}
}
