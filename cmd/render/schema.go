package main

import (
	"github.com/spf13/cobra"

	"render.gitops.dev/render/internal/workload/schema"
)

func schemaCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of the config, for editors",
		Example: `  render schema > render.schema.json
  render schema --format markdown`,
		Args: withUsage(cobra.NoArgs),
	}
	format := cmd.Flags().String("format", "json", "the `format`: json, or markdown for the config reference")
	completeWith(cmd, "format", "json", "markdown")
	cmd.Run = c.runs(func([]string) outcome {
		switch *format {
		case "json":
			return outcome{stdout: string(schema.JSON())}
		case "markdown":
			return outcome{stdout: string(schema.Markdown())}
		}
		return usageError("unknown format %q; use json or markdown", *format)
	})
	return cmd
}
