package main

import (
	"slices"

	"github.com/spf13/pflag"

	"render.gitops.dev/render/internal/diff"
	"render.gitops.dev/render/internal/report"
)

func diffCommand() command {
	return command{
		name: "diff", args: "OLD NEW | --base REF PATH...", summary: "Say what a change will do to the cluster",
		about: `
OLD and NEW are files, rendered directories or -, compared as they are. With --base, each PATH is rendered
as it is and as it was at REF; quote a pattern, so that deleted overlays count too.
Verdicts, gravest first: data-loss, rejected, recreate, delete, rollout, update, create.`,
		examples: `
  render diff --base origin/main 'overlays/*'
  render diff --base origin/main 'overlays/*' --format markdown --fail-on data-loss,rejected
  render build overlays/prod | render diff rendered/prod -`,
		setup: func(c console, flags *pflag.FlagSet) func([]string) outcome {
			base := flags.String("base", "", "the Git commit `REF` to compare with")
			format := flags.String("format", "text", "the `format`: text, markdown or json")
			failOn := flags.StringSlice("fail-on", nil, "exit with 1 if any object has one of these `VERDICTS`")
			f := renderFlags(c, flags)
			return func(paths []string) (o outcome) {
				write := map[string]func(report.Report) string{
					"text":     func(r report.Report) string { return r.Text(c.color()) },
					"markdown": report.Report.Markdown,
					"json":     report.Report.JSON,
				}[*format]
				verdicts, err := diff.ParseVerdicts(*failOn)
				var r report.Report
				switch {
				case write == nil:
					return usageError("unknown format %q; use text, markdown or json", *format)
				case err != nil:
					return usageError("--fail-on: %v", err)
				case flags.Changed("base"):
					r, o.problems = f.DiffBase(*base, paths)
				case len(paths) == 2:
					r, o.problems = f.Diff(paths[0], paths[1])
				default:
					return usageError("diff takes OLD and NEW, or --base REF and PATHs")
				}
				if i := slices.IndexFunc(r.Changes, func(c diff.Change) bool { return slices.Contains(verdicts, c.Verdict) }); i >= 0 {
					o.finding = "--fail-on: the change has the verdict " + r.Changes[i].Verdict.String()
				}
				o.stdout = write(r)
				return o
			}
		},
	}
}
