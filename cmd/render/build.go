package main

import (
	"os"

	"github.com/spf13/pflag"

	"render.gitops.dev/render/internal/imageset"
)

func buildCommand() command {
	return command{
		name: "build", args: "PATH... [-o DIR]", summary: "Render to a YAML stream, or to files",
		about: `
PATH is a file, a directory of manifests, a kustomization directory, or - for standard input.
With -o, new StatefulSets are recorded in the lock. Without it, no file changes.`,
		examples: `
  render build overlays/prod
  render build overlays/* -o 'rendered/{name}'
  helm template shop ./chart | render build - --lock shop.lock -o rendered/shop`,
		setup: func(c console, flags *pflag.FlagSet) func([]string) outcome {
			f := renderFlags(c, flags)
			out := outputFlags(f, flags)
			argo := flags.Bool("argocd", false, "take named images from the images parameter of an Argo CD Application")
			return func(paths []string) outcome {
				if *argo {
					if err := imageset.AddArgoParameters(f.Options.Images, os.Getenv("ARGOCD_APP_PARAMETERS")); err != nil {
						return usageError("%v", err)
					}
				}
				if flags.Changed("output") && *out == "" {
					return usageError("-o needs a directory")
				} else if *out == "" {
					return outcome{problems: f.Stream(paths, c.stdout)}
				}
				return outcome{problems: f.Build(paths, *out)}
			}
		},
	}
}
