package layout

import (
	"cmp"
	"path"
	"slices"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/order"
	"render.gitops.dev/render/internal/tree"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// clusterOperatorReady is the CVO's gate, in CEL: available, not degraded, and at the expected version.
const clusterOperatorReady = `has(status.conditions) &&
status.conditions.exists(c, c.type == 'Available' && c.status == 'True') &&
!status.conditions.exists(c, c.type == 'Degraded' && c.status != 'False') &&
(!has(metadata.annotations) || !('` + api.ExpectedVersion + `' in metadata.annotations) ||
  (has(status.versions) && status.versions.exists(v, v.name == 'operator' &&
    v.version == metadata.annotations['` + api.ExpectedVersion + `'])))`

// claimReady does not wait for a claim to be bound. Its pod does that, and may come in a later level or hours later.
const claimReady = `status.phase != 'Lost'`

func adaptToFlux(objects []*object.Object) {
	for _, o := range objects {
		// Flux carries out a move between levels as a delete and a create.
		if o.Info.HoldsData || o.TakesClaimsAlong() {
			o.Annotate(api.FluxPrune, "disabled")
		}
		// Helm makes a hook anew for each upgrade, and the server refuses a change to a Job or Pod.
		if o.IsHook() && (o.GroupKind == object.Job || o.GroupKind == object.Pod) {
			o.AnnotateIfUnset(api.FluxForce, "enabled")
		}
	}
}

type fluxKustomization struct {
	APIVersion string   `json:"apiVersion"`
	Kind       string   `json:"kind"`
	Metadata   fluxRef  `json:"metadata"`
	Spec       fluxSpec `json:"spec"`
}

type fluxSpec struct {
	Interval        string       `json:"interval"`
	RetryInterval   string       `json:"retryInterval"`
	Timeout         string       `json:"timeout"`
	Path            string       `json:"path"`
	SourceRef       fluxRef      `json:"sourceRef"`
	DependsOn       []fluxRef    `json:"dependsOn"`
	Prune           bool         `json:"prune"`
	DeletionPolicy  string       `json:"deletionPolicy"`
	Wait            bool         `json:"wait"`
	HealthChecks    []fluxHealth `json:"healthCheckExprs"`
	ServiceAccount  string       `json:"serviceAccountName"`
	TargetNamespace string       `json:"targetNamespace"`
	PostBuild       struct {
		Substitute     map[string]string `json:"substitute"`
		SubstituteFrom []fluxRef         `json:"substituteFrom"`
	} `json:"postBuild"`
	Decryption struct {
		Provider  string  `json:"provider"`
		SecretRef fluxRef `json:"secretRef"`
	} `json:"decryption"`
}

type fluxRef struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

type fluxHealth struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Current    string `json:"current"`
}

// fluxFiles returns a directory for each step, the chain that applies them in order, and the root that applies the chain.
//
// A level applies a new commit as soon as those that it depends on have, which may be before its own dependsOn is
// brought up to date. So every level also depends on the root, whose spec does not change with the levels.
func fluxFiles(objects []*object.Object, opts FluxOptions) (files []File, problems diag.List) {
	if problems := opts.check(); problems != nil {
		return nil, problems
	}
	byStep := map[object.Step][]*object.Object{}
	for _, o := range objects {
		byStep[o.Step] = append(byStep[o.Step], o)
	}
	root := opts.kustomization(opts.name(), FluxChainDir)
	dependencies := []fluxRef{{Name: root.Metadata.Name}}
	var chain []*tree.Node
	for _, step := range stepsOf(objects) {
		files = append(files, withKustomization(levelDir(step), manifests(byStep[step], order.FileName))...)
		level := opts.level(step, byStep[step])
		level.Spec.DependsOn = dependencies
		chain = append(chain, tree.Encode(&level))
		dependencies = []fluxRef{{Name: root.Metadata.Name}, {Name: level.Metadata.Name}}
	}
	files = append(files, withKustomization(FluxChainDir, []File{file(FluxChainFile, chain...)})...)
	return append(files, withKustomization("", []File{file(FluxChainFile, tree.Encode(&root))})...), nil
}

// kustomization returns what the root and the levels have in common.
func (o FluxOptions) kustomization(name, dir string) fluxKustomization {
	source := o.source()
	if source.Namespace == o.namespace() {
		source.Namespace = ""
	}
	return fluxKustomization{
		APIVersion: "kustomize.toolkit.fluxcd.io/v1",
		Kind:       "Kustomization",
		Metadata:   fluxRef{Namespace: o.namespace(), Name: name},
		Spec: fluxSpec{
			Interval:      "10m",
			RetryInterval: "1m",
			Timeout:       cmp.Or(o.Timeout, defaultTimeout).String(),
			Path:          "./" + path.Join(o.Path, dir),
			SourceRef:     source,
			Prune:         true,
			// A level that empties, or a chain that is renamed, must not take its objects along.
			DeletionPolicy: "Orphan",
			ServiceAccount: o.ServiceAccount,
		},
	}
}

func (o FluxOptions) level(step object.Step, objects []*object.Object) fluxKustomization {
	k := o.kustomization(o.name()+"-"+StepName(step), levelDir(step))
	k.Spec.Wait = true
	k.Spec.TargetNamespace = o.TargetNamespace
	k.Spec.PostBuild.Substitute = o.Substitute
	k.Spec.PostBuild.SubstituteFrom = o.substituteFrom()
	has := func(kind object.GroupKind) bool {
		return slices.ContainsFunc(objects, func(o *object.Object) bool { return o.GroupKind == kind })
	}
	if has(object.ClusterOperator) {
		check := fluxHealth{object.ClusterOperator.Group + "/v1", object.ClusterOperator.Kind, clusterOperatorReady}
		k.Spec.HealthChecks = append(k.Spec.HealthChecks, check)
	}
	if has(object.Claim) {
		k.Spec.HealthChecks = append(k.Spec.HealthChecks, fluxHealth{"v1", object.Claim.Kind, claimReady})
	}
	if slices.ContainsFunc(objects, (*object.Object).NeedsDecryption) {
		k.Spec.Decryption.Provider = "sops"
		k.Spec.Decryption.SecretRef.Name = o.DecryptionSecret
	}
	return k
}
