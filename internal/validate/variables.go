package validate

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/object"
	"render.gitops.dev/render/internal/tree"
	api "render.gitops.dev/render/pkg/api/v1alpha1"
)

// Substitution says whether Flux will replace the variables in an object.
type Substitution uint8

// The states of Substitution.
const (
	// SubstitutionUnknown is the state of a flat directory or a stream, whose applier render does not know.
	SubstitutionUnknown Substitution = iota
	SubstitutionOn
	SubstitutionOff
)

// Of returns the state of one object in a render that has the state s.
func (s Substitution) Of(o *object.Object) Substitution {
	switch annotation := o.Annotation(api.FluxSubstitute); {
	case strings.EqualFold(annotation, "disabled"):
		return SubstitutionOff
	case strings.EqualFold(annotation, "enabled") && s == SubstitutionUnknown:
		return SubstitutionOn
	}
	return s
}

// VariableAdvice says how to turn substitution on.
const VariableAdvice = "it has a ${VARIABLE}, but nothing says that Flux will substitute it; annotate it with " +
	api.FluxSubstitute + ": enabled, and under --layout flux pass --flux-substitute or --flux-substitute-from"

// withVariables validates o, and lets a Flux variable stand for any value where Flux may replace it.
func withVariables(o *object.Object, render Substitution, armed bool) diag.List {
	problems := one(o)
	substitution := render.Of(o)
	if substitution == SubstitutionOff {
		problems = append(problems, variableImages(o)...)
	}
	if !problems.Failed() || o.Node.Find(holdsVariable) == nil {
		return problems
	}
	rest := apartFromVariables(o)
	if substitution == SubstitutionOn {
		return rest
	}
	// An invalid manifest gets an armed StatefulSet deleted, so then a guess is not enough.
	onlyWarn := substitution == SubstitutionUnknown && !armed
	for _, p := range problems {
		if !slices.Contains(rest, p) {
			p.Message += " (" + VariableAdvice + ")"
			p.Warning = p.Warning || onlyWarn
			rest = append(rest, p)
		}
	}
	return rest
}

// holdsVariable leaves out text of several lines: no field with a format takes that, whatever its variables come to.
func holdsVariable(n *tree.Node) bool {
	return (n.HasVariable() && !strings.Contains(n.Text, "\n")) || tree.HasVariable(n.Key)
}

// variableImages finds the images that the server would accept, and no node could pull.
func variableImages(o *object.Object) (problems diag.List) {
	for _, list := range []string{"initContainers", "containers"} {
		for _, container := range o.PodTemplate().Items("spec", list) {
			if !container.Get("image").HasVariable() {
				continue
			}
			refusal := o.Errorf("", "the image of the container %s cannot be pulled: %s", container.Str("name"), VariableAdvice)
			refusal[0].Warning = o.Owner == nil
			problems = append(problems, refusal...)
		}
	}
	return problems
}

var variable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{[^}]*\}`) })

// StandIn returns text with a harmless word in place of each variable.
func StandIn(text string) string { return variable().ReplaceAllLiteralString(text, "a") }

// apartFromVariables returns the problems that o has whatever its variables come to.
func apartFromVariables(o *object.Object) diag.List {
	standIn := *o
	standIn.Node = o.Node.Clone()
	standIn.Node.Walk(func(n *tree.Node) {
		n.Key = StandIn(n.Key)
		if holdsVariable(n) {
			n.Text = StandIn(n.Text)
		}
	})
	standIn.ReadIdentity()
	_, mistyped := standIn.Typed()
	for _, p := range mistyped {
		if isAboutVariable(o, p) {
			n, _ := standIn.Node.Locate(p.Field)
			n.Kind, n.Text = standInOfOtherType(p)
		}
	}
	problems := slices.DeleteFunc(one(&standIn), func(p diag.Problem) bool { return isAboutVariable(o, p) })
	return o.Own(problems)
}

// standInOfOtherType returns a value for a field that takes no word: a number, a quantity, base64 or a boolean.
func standInOfOtherType(p diag.Problem) (tree.Kind, string) {
	if p.Code == diag.WantsNumber {
		return tree.Number, "1"
	}
	return tree.Null, ""
}

// isAboutVariable reports whether the problem is with a value that has a variable, or with a group of values that has one.
func isAboutVariable(o *object.Object, p diag.Problem) bool {
	field, exists := o.Node.Locate(p.Field)
	if !exists || p.Field == "" {
		return false
	}
	return holdsVariable(field) || slices.ContainsFunc(field.Kids, holdsVariable)
}
