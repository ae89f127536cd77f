package fn

import (
	"strings"

	"render.gitops.dev/render/internal/diag"
)

// Problem is one error or warning. Any field but Message may be empty.
type Problem struct {
	Warning bool
	// Code names the kind of problem, such as "unknown-field" or "armed". Decide by it: a message may be reworded.
	Code string
	File string
	Line int
	// Resource is "Kind namespace/name", and Field a path in it.
	Resource string
	Field    string
	Message  string
}

// String gives "error: file:line: resource: field: message".
func (p Problem) String() string {
	return diag.Problem{
		Warning:  p.Warning,
		File:     p.File,
		Line:     p.Line,
		Resource: p.Resource,
		Field:    p.Field,
		Message:  p.Message,
	}.String()
}

// Problems is the type of every error that this package returns: all that is wrong with the input.
type Problems []Problem

// Error gives one problem a line.
func (l Problems) Error() string {
	lines := make([]string, len(l))
	for i, p := range l {
		lines[i] = p.String()
	}
	return strings.Join(lines, "\n")
}

func problemsOf(list diag.List) (problems Problems) {
	for _, p := range list {
		problems = append(problems, Problem{
			Warning:  p.Warning,
			Code:     string(p.Code),
			File:     p.File,
			Line:     p.Line,
			Resource: p.Resource,
			Field:    p.Field,
			Message:  p.Message,
		})
	}
	return problems
}

// errorOf returns nil for a list that holds only warnings.
func errorOf(list diag.List) error {
	if !list.Failed() {
		return nil
	}
	return problemsOf(list)
}
