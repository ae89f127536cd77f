package argocd

import (
	"slices"
	"strings"
	"unicode"

	"render.gitops.dev/render/internal/kube"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// The sync options that render reads or writes.
const (
	force        = "Force=true"
	noForce      = "Force=false"
	replace      = "Replace=true"
	serverSide   = "ServerSideApply=true"
	clientSide   = "ServerSideApply=false"
	pruneLast    = "PruneLast=true"
	noPrune      = "Prune=false"
	keepOnDelete = "Delete=false"
)

// options splits the sync-options annotation at commas only, as Argo CD does.
func options(o *kube.Object) []string { return o.ListAnnotation(api.ArgoSyncOptions) }

func hasOption(o *kube.Object, option string) bool { return slices.Contains(options(o), option) }

// isRunTogether spots options with no comma between them, which Argo CD takes for one unknown option.
func isRunTogether(option string) bool { return strings.ContainsFunc(option, unicode.IsSpace) }

// addOptions adds each option whose name is not set already, so a user's choice wins. A hook gets none.
func addOptions(o *kube.Object, wanted ...string) {
	if o.IsHook() {
		return
	}
	all := options(o)
	for _, option := range wanted {
		name, _, _ := strings.Cut(option, "=")
		setsName := func(have string) bool { return strings.HasPrefix(have, name+"=") && !isRunTogether(have) }
		if !slices.ContainsFunc(all, setsName) {
			all = append(all, option)
		}
	}
	slices.Sort(all)
	o.Annotate(api.ArgoSyncOptions, strings.Join(all, ","))
}

func removeOptions(o *kube.Object, unwanted ...string) {
	left := slices.DeleteFunc(options(o), func(option string) bool { return slices.Contains(unwanted, option) })
	o.Unannotate(api.ArgoSyncOptions)
	if len(left) > 0 {
		o.Annotate(api.ArgoSyncOptions, strings.Join(left, ","))
	}
}
