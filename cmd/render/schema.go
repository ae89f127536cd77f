package main

import (
	"github.com/spf13/pflag"

	"render.gitops.dev/render/internal/schema"
)

func schemaCommand() command {
	return command{
		name: "schema", summary: "Print the JSON Schema of the config, for editors",
		examples: `
  render schema > render.schema.json
  render schema --format markdown`,
		setup: func(_ console, flags *pflag.FlagSet) func([]string) outcome {
			format := flags.String("format", "json", "the `format`: json, or markdown for the config reference")
			return func([]string) outcome {
				switch *format {
				case "json":
					return outcome{stdout: string(schema.JSON())}
				case "markdown":
					return outcome{stdout: string(schema.Markdown())}
				}
				return usageError("unknown format %q; use json or markdown", *format)
			}
		},
	}
}
