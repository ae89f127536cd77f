package main

import (
	"github.com/spf13/pflag"

	"render.gitops.dev/render/internal/fleet"
)

func settleCommand() command {
	return command{
		name: "settle", args: "PATH...", summary: "Record that the cluster has applied this render",
		about: `
Run it after the sync, never in the commit that makes the change: it disarms StatefulSets,
and the cluster rejects an unarmed change. With --from it cannot be run too early.`,
		examples: `
  kubectl get statefulsets,pvc -A -o yaml | render settle overlays/prod --from -
  render settle overlays/prod --only shop/db
  render settle overlays/prod --forget shop/old-db`,
		setup: func(c console, flags *pflag.FlagSet) func([]string) outcome {
			var how fleet.SettleFlags
			flags.StringVar(&how.From, "from", "",
				"take the truth from this `FILE` (or -) of kubectl get statefulsets,pvc -o yaml")
			flags.StringArrayVar(&how.Only, "only", nil,
				"settle only the StatefulSet `NAMESPACE/NAME`; may be repeated")
			flags.StringArrayVar(&how.Forget, "forget", nil,
				"confirm that the data of the StatefulSet or claim `NAMESPACE/NAME` is left behind; may be repeated")
			f := renderFlags(c, flags)
			return func(paths []string) (o outcome) {
				if flags.Changed("from") && how.From == "" {
					return usageError("--from needs a file, or -")
				}
				o.stdout, o.problems = f.Settle(paths, how)
				return o
			}
		},
	}
}
