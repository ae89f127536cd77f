package layout

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"sort"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/order"
	"render.gitops.dev/render/internal/refs"
	"render.gitops.dev/render/internal/tree"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// FluxOptions say how Flux finds the output.
type FluxOptions struct {
	// Path is the output directory, from the root of the source. It also names the Kustomizations.
	Path string
	// Source is [KIND/][NAMESPACE/]NAME. The default is GitRepository/flux-system/flux-system.
	Source string
	// DecryptionSecret holds the SOPS keys. Without it, Flux uses its own identity.
	DecryptionSecret string
}

// clusterOperatorReady is the CVO's gate, in CEL: available, not degraded, and at the expected version.
const clusterOperatorReady = `has(status.conditions) &&
status.conditions.exists(c, c.type == 'Available' && c.status == 'True') &&
!status.conditions.exists(c, c.type == 'Degraded' && c.status != 'False') &&
(!has(metadata.annotations) || !('` + api.ExpectedVersion + `' in metadata.annotations) ||
  (has(status.versions) && status.versions.exists(v, v.name == 'operator' &&
    v.version == metadata.annotations['` + api.ExpectedVersion + `'])))`

// adaptToFlux protects data from a move between levels, which Flux carries out as a delete and a create.
func adaptToFlux(objects []*object.Object) (problems diag.List) {
	claims := map[object.ID]*object.Object{}
	for _, o := range objects {
		if o.Info.HoldsData || o.TakesClaimsAlong() {
			o.Annotate(api.FluxPrune, "disabled")
		}
		if o.GroupKind == object.Claim {
			claims[o.ID] = o
		}
	}
	firstUse := map[*object.Object]int{}
	for _, o := range objects {
		for _, ref := range refs.Of(o) {
			if claim := claims[ref.Target]; claim != nil {
				if level, seen := firstUse[claim]; !seen || o.Level < level {
					firstUse[claim] = o.Level
				}
			}
		}
	}
	for claim, level := range firstUse {
		if claim.Level < level {
			problems = append(problems, claim.Warnf("", "is at level %d and its first pod at %d; if its class binds on first use, Flux waits for ever", claim.Level, level)...)
		}
	}
	return problems
}

type fluxKustomization struct {
	APIVersion string  `json:"apiVersion"`
	Kind       string  `json:"kind"`
	Metadata   fluxRef `json:"metadata"`
	Spec       struct {
		Interval       string       `json:"interval"`
		RetryInterval  string       `json:"retryInterval"`
		Path           string       `json:"path"`
		SourceRef      fluxRef      `json:"sourceRef"`
		DependsOn      []fluxRef    `json:"dependsOn"`
		Prune          bool         `json:"prune"`
		DeletionPolicy string       `json:"deletionPolicy"`
		Wait           bool         `json:"wait"`
		HealthChecks   []fluxHealth `json:"healthCheckExprs"`
		Decryption     struct {
			Provider  string  `json:"provider"`
			SecretRef fluxRef `json:"secretRef"`
		} `json:"decryption"`
	} `json:"spec"`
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

func (o FluxOptions) source() (fluxRef, bool) {
	parts := strings.Split(cmp.Or(o.Source, "flux-system"), "/")
	ref := fluxRef{Kind: "GitRepository", Namespace: "flux-system", Name: parts[len(parts)-1]}
	if slices.Contains([]string{"GitRepository", "OCIRepository", "Bucket"}, parts[0]) {
		ref.Kind, parts = parts[0], parts[1:]
	}
	if len(parts) == 2 {
		ref.Namespace = parts[0]
	}
	return ref, (len(parts) == 1 || len(parts) == 2) && len(validation.IsDNS1123Subdomain(ref.Name))+len(validation.IsDNS1123Label(ref.Namespace)) == 0
}

// name stays the same while Path does, and fits the label that Flux puts on what it applies.
func (o FluxOptions) name() string {
	const longest = 50
	name := order.Slug(o.Path, len(o.Path))
	if len(name) > longest {
		name = fmt.Sprintf("%.3x-%s", sha256.Sum256([]byte(o.Path)), name[len(name)-longest:])
	}
	return cmp.Or(strings.Trim(name, "-"), "level")
}

func fluxFiles(objects []*object.Object, opts FluxOptions) (files []File, problems diag.List) {
	source, ok := opts.source()
	if !ok {
		return nil, diag.Errorf("", "the Flux source %q is not [KIND/][NAMESPACE/]NAME", opts.Source)
	}
	var chain []*tree.Node
	var previous []fluxRef
	for len(objects) > 0 {
		end := sort.Search(len(objects), func(i int) bool { return objects[i].Level > objects[0].Level })
		level, dir := objects[:end], fmt.Sprintf("%02d", objects[0].Level)
		files, objects = append(files, withKustomization(dir, manifests(level, order.FileName))...), objects[end:]

		k := fluxKustomization{APIVersion: "kustomize.toolkit.fluxcd.io/v1", Kind: "Kustomization"}
		k.Metadata = fluxRef{Namespace: source.Namespace, Name: opts.name() + "-" + dir}
		k.Spec.Interval, k.Spec.RetryInterval = "10m", "1m"
		k.Spec.Path, k.Spec.SourceRef = "./"+path.Join(opts.Path, dir), fluxRef{Kind: source.Kind, Name: source.Name}
		// Orphan, since a level that empties takes its Kustomization with it.
		k.Spec.Prune, k.Spec.DeletionPolicy, k.Spec.Wait, k.Spec.DependsOn = true, "Orphan", true, previous
		if slices.ContainsFunc(level, func(o *object.Object) bool { return o.GroupKind == object.ClusterOperator }) {
			k.Spec.HealthChecks = []fluxHealth{{object.ClusterOperator.Group + "/v1", object.ClusterOperator.Kind, clusterOperatorReady}}
		}
		if slices.ContainsFunc(level, (*object.Object).IsSOPS) {
			k.Spec.Decryption.Provider, k.Spec.Decryption.SecretRef.Name = "sops", opts.DecryptionSecret
		}
		chain, previous = append(chain, tree.Encode(&k)), []fluxRef{{Name: k.Metadata.Name}}
	}
	return append(files, withKustomization("", []File{file(FluxChainFile, chain...)})...), nil
}
