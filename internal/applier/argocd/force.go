package argocd

import (
	"render.gitops.dev/render/internal/applier"
	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/kube"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// markForce leaves Replace=true out unless it is asked for: with it, Argo CD recreates the object on every sync.
func markForce(o *kube.Object) (problems diag.List) {
	everySync := o.Handling.ForceOnEverySync
	if o.Handling.Disarm {
		everySync = everySync || hasOption(o, replace)
		removeOptions(o, force, replace)
	}
	if !o.Handling.Force {
		return nil
	}
	for _, option := range []string{noForce, serverSide} {
		if o.IsArmed() && hasOption(o, option) {
			problems = append(problems, applier.DefeatsArming(o, api.ArgoSyncOptions, option)...)
		}
	}
	addOptions(o, force, clientSide) // Argo CD cannot force under server-side apply
	if everySync {
		addOptions(o, replace)
	}
	return problems
}
