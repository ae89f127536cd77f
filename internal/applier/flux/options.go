package flux

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/output"
)

// Options say how Flux finds and applies the output. A Kustomization inherits nothing from the one that made it.
type Options struct {
	// Path is the output directory, from the root of the source. With Source, it names the Kustomizations.
	Path string
	// Source is [KIND/][NAMESPACE/]NAME. The default is GitRepository/flux-system/flux-system.
	Source string
	// Namespace is where the Kustomizations go. The default is the source's.
	Namespace string
	// ServiceAccount is the account that Flux applies everything as. Without it, Flux uses its own rights.
	ServiceAccount string
	// TargetNamespace replaces the namespace of every object.
	TargetNamespace string
	// Substitute holds variables, and SubstituteFrom the objects with more: [ConfigMap/|Secret/]NAME.
	Substitute     map[string]string
	SubstituteFrom []string
	// DecryptionSecret holds the SOPS keys. Without it, Flux uses its own identity.
	DecryptionSecret string
	// Timeout is how long a level waits to be healthy before it looks for a newer commit. The default is two minutes.
	Timeout time.Duration
}

const (
	fluxSystem     = "flux-system"
	defaultTimeout = 2 * time.Minute
)

// source reads Source. check reports a malformed one.
func (o Options) source() reference {
	ref := reference{Kind: "GitRepository", Namespace: fluxSystem, Name: cmp.Or(o.Source, fluxSystem)}
	kind, rest, _ := strings.Cut(ref.Name, "/")
	if slices.Contains([]string{"GitRepository", "OCIRepository", "Bucket"}, kind) {
		ref.Kind = kind
		ref.Name = rest
	}
	if namespace, name, found := strings.Cut(ref.Name, "/"); found {
		ref.Namespace = namespace
		ref.Name = name
	}
	return ref
}

func (o Options) namespace() string { return cmp.Or(o.Namespace, o.source().Namespace) }

// warnOfRights names a chain that is in a tenant's namespace, and yet has no account.
func (o Options) warnOfRights() diag.List {
	if o.namespace() == fluxSystem || o.ServiceAccount != "" {
		return nil
	}
	return diag.Warnf("", "the levels do not inherit the service account of your Kustomization, "+
		"so Flux applies them with its own rights; for a tenant, pass --flux-service-account")
}

func (o Options) substituteFrom() (refs []reference) {
	for _, given := range o.SubstituteFrom {
		kind, name, found := strings.Cut(given, "/")
		if !found {
			kind = "ConfigMap"
			name = given
		}
		refs = append(refs, reference{Kind: kind, Name: name})
	}
	return refs
}

func isName(text string) bool      { return len(validation.IsDNS1123Subdomain(text)) == 0 }
func isNamespace(text string) bool { return len(validation.IsDNS1123Label(text)) == 0 }

func (o Options) check() (problems diag.List) {
	require := func(ok bool, what, given, form string) {
		if !ok {
			problems = append(problems, diag.Errorf("", "the Flux %s %q is not %s", what, given, form)...)
		}
	}
	source := o.source()
	require(isName(source.Name) && isNamespace(source.Namespace), "source", o.Source, "[KIND/][NAMESPACE/]NAME")
	require(o.Namespace == "" || isNamespace(o.Namespace), "namespace", o.Namespace, "a namespace")
	require(o.TargetNamespace == "" || isNamespace(o.TargetNamespace), "target namespace", o.TargetNamespace,
		"a namespace")
	require(o.ServiceAccount == "" || isName(o.ServiceAccount), "service account", o.ServiceAccount, "a name")
	require(o.DecryptionSecret == "" || isName(o.DecryptionSecret), "SOPS Secret", o.DecryptionSecret, "a name")
	require(o.Timeout >= 0, "timeout", o.Timeout.String(), "a positive duration")
	for i, ref := range o.substituteFrom() {
		isSource := (ref.Kind == "ConfigMap" || ref.Kind == "Secret") && isName(ref.Name)
		require(isSource, "source of variables", o.SubstituteFrom[i], "[ConfigMap/|Secret/]NAME")
	}
	for name := range o.Substitute {
		require(regexp.MustCompile(`^[A-Za-z_]\w*$`).MatchString(name), "variable", name, "a name of letters, digits and _")
	}
	return problems
}

// name stays the same while Source and Path do, and differs if either does.
// With a level's suffix, it fits the label that Flux puts on what it applies.
func (o Options) name() string {
	const longestSource, longestPath = 14, 24
	source := o.source()
	digest := sha256.Sum256(fmt.Appendf(nil, "%s/%s/%s/%s", source.Kind, source.Namespace, source.Name, o.Path))
	path := output.Slug(o.Path, len(o.Path))
	path = path[max(0, len(path)-longestPath):]
	parts := []string{output.Slug(source.Name, longestSource), path, fmt.Sprintf("%.3x", digest)}
	words := strings.FieldsFunc(strings.Join(parts, "-"), func(r rune) bool { return r == '-' })
	return strings.Join(words, "-")
}
