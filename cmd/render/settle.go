package main

import "github.com/spf13/pflag"

func settleCommand() command {
	return command{
		name: "settle", args: "PATH...", summary: "Record that the cluster has applied this render",
		about: `
Run it after the sync, never in the commit that makes the change: it disarms StatefulSets,
and the cluster rejects an unarmed change. With --from it cannot be run too early.`,
		examples: `
  kubectl get statefulsets -A -o yaml | render settle overlays/prod --from -
  render settle overlays/prod
  render settle overlays/prod --forget shop/old-db`,
		setup: func(c console, flags *pflag.FlagSet) func([]string) outcome {
			from := flags.String("from", "", "take the truth from this `FILE` (or -) of kubectl get statefulsets -o yaml")
			forget := flags.StringArray("forget", nil, "drop the entry `NAMESPACE/NAME`, and disarm nothing; may be repeated")
			f := renderFlags(c, flags)
			return func(paths []string) (o outcome) {
				if flags.Changed("from") && *from == "" {
					return usageError("--from needs a file, or -")
				}
				o.stdout, o.problems = f.Settle(paths, *from, *forget)
				return o
			}
		},
	}
}
