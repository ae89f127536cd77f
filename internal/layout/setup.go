package layout

import (
	"cmp"
	"fmt"

	"render.gitops.dev/render/internal/tree"
)

// Setup is the part of an output directory's settings that an applier does not survive a change of.
type Setup struct {
	// Layout is "" for a directory that render has not written.
	Layout                          Layout
	TargetNamespace, ServiceAccount string
}

// SetupOf returns the setup that these settings give a directory.
func SetupOf(l Layout, opts Options) Setup {
	if l != Flux {
		return Setup{Layout: cmp.Or(l, Flat)}
	}
	return Setup{Layout: Flux, TargetNamespace: opts.Flux.TargetNamespace, ServiceAccount: opts.Flux.ServiceAccount}
}

// ReadSetup returns the setup of a directory. read returns the content of one of its files, or nil.
func ReadSetup(read func(name string) []byte) Setup {
	switch {
	case IsOurs(read(ImageReferences)):
		return Setup{Layout: CVO}
	case !IsOurs(read(KustomizationFile)):
		return Setup{}
	case !IsOurs(read(FluxChainFile)):
		return Setup{Layout: Flat}
	}
	setup := Setup{Layout: Flux}
	levels, _ := tree.Parse(read(FluxChainDir + "/" + FluxChainFile)) // a damaged chain is written anew
	for _, level := range levels {
		setup.TargetNamespace = level.Str("spec", "targetNamespace")
		setup.ServiceAccount = level.Str("spec", "serviceAccountName")
	}
	return setup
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
			What: fmt.Sprintf("the layout changes from %s to %s, which can make the applier prune everything", s.Layout, next.Layout),
			Steps: fmt.Sprintf("To keep it, pass --layout %s. To switch: turn pruning off (prune: false on your Flux "+
				"Kustomization, or in the Application) and sync; %s; merge and sync; then turn pruning on again", s.Layout, rebuild),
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
