package argocd

import (
	"slices"
	"strings"

	"render.gitops.dev/render/internal/kube"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// hookPhases lists the events of Argo CD, and those of Helm that it takes over, which belong to an install or upgrade.
// Install comes first: a Job for "post-install,pre-upgrade" needs what the install brings.
var hookPhases = []struct {
	event string
	phase kube.Phase
}{
	{"pre-install", kube.Before},
	{"post-install", kube.After},
	{"pre-upgrade", kube.Before},
	{"post-upgrade", kube.After},
	{"crd-install", kube.During},
	{"PreSync", kube.Before},
	{"Sync", kube.During},
	{"PostSync", kube.After},
}

// readHook returns nil for an ordinary object. Argo CD's annotation hides Helm's, and a wave hides a weight.
func readHook(o *kube.Object) *kube.Hook {
	events := o.ListAnnotation(api.ArgoHook)
	if events == nil {
		for _, event := range o.ListAnnotation(api.HelmHook) {
			events = append(events, strings.ToLower(event))
		}
	}
	if events == nil {
		return nil
	}
	hook := &kube.Hook{Events: events, Phase: phaseOf(events)}
	if o.Annotation(api.ArgoSyncWave) == "" {
		hook.Weight = parseNumber(o.Annotation(api.HelmHookWeight))
	}
	return hook
}

func phaseOf(events []string) kube.Phase {
	for _, known := range hookPhases {
		if slices.Contains(events, known.event) {
			return known.phase
		}
	}
	return kube.Never
}
