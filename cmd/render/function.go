package main

import (
	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/fleet"
)

// function runs as a KRM function, whose host starts it in the directory of the overlay.
func (c console) function() outcome {
	out, problems := fleet.Function(c.stdin)
	if !problems.Failed() {
		_, err := c.stdout.Write(out)
		problems = append(problems, diag.FileError("stdout", err)...)
	}
	return outcome{problems: problems}
}
