package main

import (
	"os"

	"github.com/spf13/cobra"

	"render.gitops.dev/render/internal/applier/argocd"
)

func buildCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "build PATH... [-o DIR]",
		Short: "Render to a YAML stream, or to files",
		Long: `PATH is a file, a directory of manifests, a kustomization directory, or - for standard input.
With -o, new StatefulSets are recorded in the lock. Without it, no file changes.`,
		Example: `  render build overlays/prod
  render build overlays/* -o 'rendered/{name}'
  helm template shop ./chart | render build - --lock shop.lock -o rendered/shop`,
		Args: withUsage(cobra.MinimumNArgs(1)),
	}
	runner := renderFlags(c, cmd)
	out := outputFlags(runner, cmd)
	isPlugin := cmd.Flags().Bool("argocd", false, "take named images from the images parameter of an Argo CD Application")
	cmd.Run = c.runs(func(paths []string) outcome {
		if *isPlugin {
			err := argocd.AddPluginImages(runner.Options.Images, os.Getenv("ARGOCD_APP_PARAMETERS"))
			if err != nil {
				return usageError("%v", err)
			}
		}
		switch {
		case *out != "":
			return outcome{problems: runner.Build(paths, *out)}
		case cmd.Flags().Changed("output"):
			return usageError("-o needs a directory")
		default:
			return outcome{problems: runner.Stream(paths, c.stdout)}
		}
	})
	return cmd
}
