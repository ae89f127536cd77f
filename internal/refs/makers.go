package refs

import (
	"cmp"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/tree"
)

// The API groups of the controllers that make Secrets.
const (
	externalSecrets = "external-secrets.io"
	certManager     = "cert-manager.io"
	vault           = "secrets.hashicorp.com"
)

var secretProviderClass = object.GroupKind{Group: "secrets-store.csi.x-k8s.io", Kind: "SecretProviderClass"}

// maker is a kind whose controller makes a Secret.
type maker struct {
	// name leads to the Secret's name. Where that is absent, the Secret has the object's own name.
	name []string
	// source leads to the reference to a store or issuer, which is a sourceKind unless it says otherwise.
	source     []string
	sourceKind string
}

var makers = map[object.GroupKind]maker{
	{Group: externalSecrets, Kind: "ExternalSecret"}: {
		[]string{"spec", "target", "name"}, []string{"spec", "secretStoreRef"}, "SecretStore",
	},
	{Group: certManager, Kind: "Certificate"}: {
		[]string{"spec", "secretName"}, []string{"spec", "issuerRef"}, "Issuer",
	},
	{Group: vault, Kind: "VaultStaticSecret"}:           {name: []string{"spec", "destination", "name"}},
	{Group: vault, Kind: "VaultDynamicSecret"}:          {name: []string{"spec", "destination", "name"}},
	{Group: vault, Kind: "VaultPKISecret"}:              {name: []string{"spec", "destination", "name"}},
	{Group: "onepassword.com", Kind: "OnePasswordItem"}: {name: []string{"metadata", "name"}},
	{Group: "isindir.github.com", Kind: "SopsSecret"}:   {name: []string{"spec", "secretTemplates", "name"}},
	object.CredentialsRequest:                           {name: []string{"spec", "secretRef", "name"}},
	secretProviderClass:                                 {name: []string{"spec", "secretObjects", "secretName"}},
}

// secretsMadeBy returns the Secrets that a controller will make for o.
func secretsMadeBy(o *object.Object) (secrets []object.ID) {
	m, makes := makers[o.GroupKind]
	if !makes {
		return nil
	}
	namespace := cmp.Or(o.Node.Str("spec", "secretRef", "namespace"), o.Namespace)
	o.Node.Each(m.name, func(name *tree.Node) {
		secrets = append(secrets, object.ID{GroupKind: object.Secret, Namespace: namespace, Name: name.Text})
	})
	if secrets == nil && o.GroupKind != secretProviderClass {
		return []object.ID{{GroupKind: object.Secret, Namespace: namespace, Name: o.Name}}
	}
	return secrets
}

// Makers returns the objects whose controllers will make the Secret id. Its data is unknown, so they count for no hash.
func (g *Graph) Makers(id object.ID) (found []*object.Object) {
	if id.GroupKind != object.Secret {
		return nil
	}
	for _, m := range g.makers[id.Name] {
		if m.namespace == id.Namespace || m.namespace == "" || id.Namespace == "" {
			found = append(found, m.Object)
		}
	}
	return found
}

// madeSecret is a maker, and the namespace of the Secret that it makes.
type madeSecret struct {
	*object.Object
	namespace string
}

// Prerequisites returns what must exist before o, beyond its references. kustomize follows none of these through a rename.
func Prerequisites(o *object.Object) (ids []object.ID) {
	add := func(gk object.GroupKind, namespace, name string) {
		if name != "" {
			ids = append(ids, object.ID{GroupKind: gk, Namespace: cmp.Or(namespace, o.Namespace), Name: name})
		}
	}
	if o.GroupKind == object.Secret {
		// The server deletes a token Secret whose account does not exist.
		add(object.ServiceAccount, "", o.Annotation(corev1.ServiceAccountNameKey))
	}
	for _, volume := range o.PodTemplate().Items("spec", "volumes") {
		add(secretProviderClass, "", volume.Str("csi", "volumeAttributes", "secretProviderClass"))
	}
	if m := makers[o.GroupKind]; m.source != nil {
		source := o.Node.Get(m.source...)
		add(object.GroupKind{Group: o.Group, Kind: cmp.Or(source.Str("kind"), m.sourceKind)}, "", source.Str("name"))
	}
	if !isStoreOrIssuer(o) {
		return ids
	}
	// Each provider has fields of its own for its credentials, but they are all named alike.
	o.Node.Get("spec").Walk(func(n *tree.Node) {
		switch {
		case n.Key == "secretName":
			add(object.Secret, "", n.Text)
		case n.Key == "serviceAccountRef":
			add(object.ServiceAccount, n.Str("namespace"), n.Str("name"))
		case strings.HasSuffix(strings.ToLower(n.Key), "secretref") || n.Get("key") != nil:
			add(object.Secret, n.Str("namespace"), n.Str("name"))
		}
	})
	return ids
}

func isStoreOrIssuer(o *object.Object) bool {
	return (o.Group == externalSecrets && strings.HasSuffix(o.Kind, "SecretStore")) ||
		(o.Group == certManager && strings.HasSuffix(o.Kind, "Issuer"))
}
