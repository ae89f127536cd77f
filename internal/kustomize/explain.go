package kustomize

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"

	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/tree"
)

const patchAdvice = "a generated object exists only after kustomize has run, so patch its Workload, or use that one's spec.patches"

// explain shortens kustomize's error, and keeps Secrets out of it: kustomize quotes whole objects and literals.
func (g *guard) explain(err error) string {
	message := strings.Join(strings.Fields(err.Error()), " ")
	message = regexp.MustCompile(" with config: `.*`| from \\[patch: .*\\]").ReplaceAllString(message, "")
	for _, secret := range g.secretValues() {
		if secret = strings.Join(strings.Fields(secret), " "); len(secret) > 3 {
			message = strings.ReplaceAll(message, secret, "***")
		}
	}
	if strings.Contains(message, "does not match a config with the following GVK") {
		message += "; for a Workload, the base needs the configurations file that render init writes"
	}
	if strings.Contains(message, "no matches for Id") {
		message += "; " + patchAdvice
	}
	return message
}

func (g *guard) secretValues() (values []string) {
	add := func(n *tree.Node) { values = append(values, n.Text[strings.IndexByte(n.Text, '=')+1:], n.Text) }
	for _, k := range g.all {
		k.Node.Each([]string{"secretGenerator", "literals"}, add)
	}
	for key, sources := range g.sources {
		for _, source := range sources {
			if key[0] == object.Secret.Kind {
				for _, n := range slices.Concat(source.Node.Items("data"), source.Node.Items("stringData")) {
					values = append(values, n.Text)
				}
			}
		}
	}
	for _, path := range g.secretFiles {
		data, _ := tree.ReadFile(path) // kustomize reports a missing one
		for line := range strings.Lines(string(data)) {
			add(tree.NewString(line))
		}
	}
	for _, value := range values {
		values = append(values, base64.StdEncoding.EncodeToString([]byte(value)))
	}
	slices.SortFunc(values, func(a, b string) int { return len(b) - len(a) })
	return values
}
