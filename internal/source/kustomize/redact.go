package kustomize

import (
	"encoding/base64"
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/source/kustomize/overlay"
	"render.gitops.dev/render/internal/yamltree"
)

const redacted = "***"

// quotations are the ways in which kustomize and its libraries repeat their input, whole or cut short.
var quotations = []struct{ pattern, with string }{
	{" with config: `.*`", ""},
	{` from \[patch: .*\]`, ""},
	{`\[patch: .*\]`, "an inline patch"},
	{"(unmarshal !!\\w+) `[^`]*`", "$1"},
	{`(map\[string\]interface ?\{\}\{|map\[).*[\]}]`, redacted},
	{`\{".*\}`, redacted},
	{`(node contents:).*`, "$1 " + redacted},
}

// redact takes out of a message all that it quotes from the input, and then any secret value that is left.
func (g *guard) redact(message string) string {
	message = oneLine(message)
	for _, q := range quotations {
		message = regexp.MustCompile(q.pattern).ReplaceAllString(message, q.with)
	}
	var hidden []string
	for _, value := range g.secretValues() {
		if value != "" {
			hidden = append(hidden, spellings(value)...)
		}
	}
	slices.SortFunc(hidden, func(a, b string) int { return len(b) - len(a) })
	for _, value := range hidden {
		message = hide(message, value)
	}
	return message
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// spellings returns a value as it is, in base64, and as Go and JSON quote it.
func spellings(value string) []string {
	unquote := func(quoted string) string { return oneLine(quoted[1 : len(quoted)-1]) }
	asJSON, _ := json.Marshal(value) // any string has a JSON form
	encoded := base64.StdEncoding.EncodeToString([]byte(value))
	return []string{oneLine(value), encoded, unquote(strconv.Quote(value)), unquote(string(asJSON))}
}

// hide replaces value in message. A short one goes only where it is a word of its own, or little would be left to read.
func hide(message, value string) string {
	const shortest = 4
	if len(value) >= shortest {
		return strings.ReplaceAll(message, value, redacted)
	}
	if !strings.ContainsFunc(value, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		return message
	}
	return regexp.MustCompile(`(^|[ "'=\[])`+regexp.QuoteMeta(value)+`($|["'\],])`).ReplaceAllString(message,
		"${1}"+redacted+"${2}")
}

// secretValues returns every value that may be secret. A patch may be for a Secret whatever it says,
// so all of its values count.
func (g *guard) secretValues() []string {
	values := slices.Clone(g.texts)
	addPair := func(pair string) { values = append(values, pair, pair[strings.IndexByte(pair, '=')+1:]) }
	for _, k := range g.all {
		k.Node.Each([]string{"secretGenerator", "literals"}, func(n *yamltree.Node) { addPair(n.Text) })
	}
	for _, path := range g.secretFiles {
		data, _ := yamltree.ReadFile(path) // kustomize reports a missing one
		values = append(values, string(data))
		for line := range strings.Lines(string(data)) {
			addPair(strings.TrimSpace(line))
		}
	}
	for _, doc := range g.docs {
		values = append(values, kube.New(doc).SecretValues()...)
		doc.Each(nil, func(patch *yamltree.Node) {
			isWhole := patch.Str("kind") != "" && patch.Str("apiVersion") != ""
			if !isWhole || patch.Get("stringData") != nil {
				values = append(values, valuesOfPatch(patch)...)
			}
		})
		doc.Each([]string{"literals"}, func(n *yamltree.Node) { addPair(n.Text) })
	}
	return values
}

// valuesOfPatch leaves out the fields that say where a patch goes, which the user needs in order to find it.
func valuesOfPatch(patch *yamltree.Node) (values []string) {
	for _, field := range patch.Items() {
		if !slices.Contains([]string{"apiVersion", "kind", "metadata", "op", "path", "from"}, field.Key) {
			field.Walk(func(n *yamltree.Node) { values = append(values, n.Text) })
		}
	}
	return values
}

// checkSecretFiles catches a literal that is listed under files or envs. kustomize would print it as a missing path.
func (g *guard) checkSecretFiles(dir, file string, k *yamltree.Node) {
	generators := k.Items("secretGenerator")
	if k.Str("kind") == "SecretGenerator" {
		generators = []*yamltree.Node{k}
	}
	for _, generator := range generators {
		for _, entry := range slices.Concat(generator.Items("files"), generator.Items("envs"), oneOf(generator.Get("env"))) {
			key, path, hasKey := strings.Cut(entry.Text, "=")
			if hasKey && !g.Exists(filepath.Join(dir, path)) && !g.Exists(filepath.Join(dir, entry.Text)) {
				g.errorf(kube.Source{File: file, Node: entry},
					"secretGenerator: what follows %s= is not a file; a value belongs under literals", key)
			}
		}
	}
}

func oneOf(n *yamltree.Node) []*yamltree.Node {
	if n == nil {
		return nil
	}
	return []*yamltree.Node{n}
}

// checkPatchPaths catches a patch that is written under path. kustomize would print it as a missing file.
func (g *guard) checkPatchPaths(file string, k *yamltree.Node) {
	for _, keys := range [][]string{{"patches", "path"}, {"patchesJson6902", "path"}, {"path"}} {
		k.Each(keys, func(path *yamltree.Node) {
			if overlay.IsInline(path.Text) {
				g.errorf(kube.Source{File: file, Node: path}, "path takes the name of a file; a patch's text belongs under patch")
			}
		})
	}
}
