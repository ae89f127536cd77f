package main

import (
	"strings"

	"github.com/spf13/pflag"

	starter "render.gitops.dev/render"
)

func initCommand() command {
	return command{
		name: "init", args: "[DIR]", summary: "Start a repository: a base, overlays and a GitHub workflow",
		examples: `
  render init
  render build overlays/* -o 'rendered/{name}'`,
		setup: func(console, *pflag.FlagSet) func([]string) outcome {
			return func(args []string) outcome {
				if len(args) > 1 {
					return usageError("init takes one directory")
				}
				paths, problems := starter.Write(append(args, ".")[0])
				return outcome{stdout: strings.Join(paths, "\n") + "\n\nNext, from that directory: render build overlays/* -o 'rendered/{name}'\n", problems: problems}
			}
		},
	}
}
