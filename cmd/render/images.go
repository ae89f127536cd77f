package main

import (
	"context"
	"time"

	"github.com/spf13/pflag"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/registry"
	"render.gitops.dev/render/internal/source"
)

func imagesCommand() command {
	return command{
		name: "images", args: "FILE...", summary: "Fill an ImageSet from its release image, and pin tags to digests",
		about: `
It edits each FILE in place and keeps comments; on a failure no file changes.
This is the only command that contacts a registry. It uses Docker's or Podman's credentials.`,
		examples: `
  render images base/images.yaml
  oc adm release info 4.20.0 -o json | render images base/images.yaml --from -`,
		setup: func(c console, flags *pflag.FlagSet) func([]string) outcome {
			var update registry.Update
			from := flags.String("from", "", "read the release from this `FILE` (or -) of oc adm release info -o json, and contact no registry")
			flags.StringVar(&update.Set, "set", "", "update only the set of this `NAME`")
			timeout := flags.Duration("timeout", 5*time.Minute, "give up on the registries after this long")
			return func(files []string) (o outcome) {
				if flags.Changed("from") {
					name, data, err := source.Bytes(*from, c.stdin)
					if err == nil {
						update.Release, err = registry.ParseReleaseInfo(data)
					}
					if err != nil {
						return outcome{problems: diag.FileError(name, err)}
					}
				}
				ctx, cancel := context.WithTimeout(context.Background(), *timeout)
				defer cancel()
				o.stdout, o.problems = update.Run(ctx, files)
				return o
			}
		},
	}
}
