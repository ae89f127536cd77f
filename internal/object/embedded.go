package object

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"render.gitops.dev/render/internal/tree"
)

// embeddedSecretValues returns the secret values inside an object that is not a Secret itself.
func (o *Object) embeddedSecretValues() []string {
	values := secretValuesIn(o.Node, deepestText)
	switch o.GroupKind {
	case Route:
		values = append(values, scalars(o.Node.Get("spec", "tls", "key"))...)
	case SealedSecret:
		values = append(values, dataOf(o.Node.Get("spec", "template"))...)
	case Template:
		values = append(values, parameterValues(o.Node, values)...)
	}
	return values
}

// parameterValues returns the values that an OpenShift Template gives to the parameters in its secret values.
func parameterValues(template *tree.Node, secrets []string) (values []string) {
	all := strings.Join(secrets, "\n")
	for _, parameter := range template.Items("parameters") {
		if strings.Contains(all, "{"+parameter.Str("name")+"}") {
			values = append(values, scalars(parameter.Get("value"))...)
		}
	}
	return values
}

// deepestText is how often text inside text is parsed, as for a patch inside a manifest inside a ConfigMap.
const deepestText = 3

func secretValuesIn(root *tree.Node, textDepth int) (values []string) {
	root.Walk(func(n *tree.Node) {
		switch {
		case n.Kind == tree.String:
			values = append(values, secretValuesInText(n.Text, textDepth)...)
		case n.Kind != tree.Map:
		case isSecretManifest(n):
			values = append(values, dataOf(n)...)
		case n.Str("target", "kind") == Secret.Kind:
			values = append(values, patchedValues(n.Get("patch"))...)
		case n.Str("kind") == Route.Kind:
			values = append(values, scalars(n.Get("spec", "tls", "key"))...)
		}
	})
	return values
}

// isSecretManifest leaves out a reference to a Secret, which has a name beside its kind and no data.
func isSecretManifest(n *tree.Node) bool {
	hasData := n.Get("data") != nil || n.Get("stringData") != nil
	isEncrypted := n.Get("sops", "mac") != nil
	return hasData && !isEncrypted && isSecretKind(n.Str("kind")) && !strings.Contains(n.Str("apiVersion"), ".")
}

func dataOf(secret *tree.Node) []string {
	return slices.Concat(scalars(secret.Get("data")), scalars(secret.Get("stringData")))
}

// patchedValues returns what a merge patch or JSON patch for a Secret writes into its data.
func patchedValues(patch *tree.Node) (values []string) {
	docs := []*tree.Node{patch}
	if patch.Is(tree.String) {
		parsed, problems := tree.Parse([]byte(patch.Text))
		if problems.Failed() {
			return []string{patch.Text}
		}
		docs = parsed
	}
	for _, doc := range docs {
		doc.Each(nil, func(operation *tree.Node) {
			path := operation.Str("path")
			if strings.HasPrefix(path, "/data") || strings.HasPrefix(path, "/stringData") {
				values = append(values, scalars(operation.Get("value"))...)
			}
			values = append(values, dataOf(operation)...)
		})
	}
	return values
}

var (
	privateKey = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`-----BEGIN [A-Z ]*PRIVATE KEY-----\s+[A-Za-z0-9+/]{32}`)
	})
	secretKindLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bkind"?: *["']?Secret\b`) })
	dataLine       = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\s*(data|stringData):`) })
)

func secretValuesInText(text string, depth int) (values []string) {
	if strings.Contains(text, "PRIVATE KEY-----") && privateKey().MatchString(text) {
		return []string{text}
	}
	if depth == 0 || !strings.Contains(text, Secret.Kind) || !secretKindLine().MatchString(text) {
		return nil
	}
	docs, problems := tree.Parse([]byte(text))
	if problems.Failed() && dataLine().MatchString(text) {
		return []string{text} // a template or a script around a Secret, in which no value can be told apart
	}
	for _, doc := range docs {
		if doc.Kind != tree.String {
			values = append(values, secretValuesIn(doc, depth-1)...)
		}
	}
	return values
}
