package main

import (
	"errors"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"render.gitops.dev/render/internal/applier/appliers"
	"render.gitops.dev/render/internal/applier/flux"
	"render.gitops.dev/render/internal/command"
	"render.gitops.dev/render/internal/pipeline"
)

// renderFlags declares the flags of every command that renders, and returns the Runner that they set up.
func renderFlags(c *console, cmd *cobra.Command) *command.Runner {
	runner := &command.Runner{Stdin: c.stdin, Progress: c.progress()}
	opts := &runner.Options
	flags := cmd.Flags()
	flags.StringVar(&runner.Lock, "lock", "",
		"the lock `FILE` (default: render.lock in a directory PATH, or PATH.lock for a file)")
	flags.Func("layout", "the `form` of the output: flat (default), flux or cvo", func(name string) error {
		opts.Appliers.Layout = name
		return opts.Appliers.Check()
	})
	completeWith(cmd, "layout", appliers.Layouts()...)
	imageFlags(opts, flags)
	flags.BoolVar(&opts.SpecHash, "spec-hash", false, "add OpenShift's operator.openshift.io/spec-hash")

	const rootOnly, anywhere = "LoadRestrictionsRootOnly", "LoadRestrictionsNone"
	flags.Func("load-restrictor", "as in kustomize: the `rule` "+rootOnly+" (default) or "+anywhere,
		func(rule string) error {
			if rule != rootOnly && rule != anywhere {
				return errors.New("want " + rootOnly + " or " + anywhere)
			}
			runner.LoadAnywhere = rule == anywhere
			return nil
		})
	completeWith(cmd, "load-restrictor", rootOnly, anywhere)
	fluxVariableFlags(&opts.Appliers.Flux, flags)
	return runner
}

func imageFlags(opts *pipeline.Options, flags *pflag.FlagSet) {
	opts.Images = map[string]string{}
	flags.Func("image", "set a named image, as `NAME=REF`; may be repeated", func(pair string) error {
		name, ref, _ := strings.Cut(pair, "=")
		if name == "" || ref == "" {
			return errors.New("want NAME=REF")
		}
		opts.Images[name] = ref
		return nil
	})
	flags.BoolFunc("images-from-env", "take a named image from NAME_IMAGE in the environment", func(value string) error {
		on, err := strconv.ParseBool(value)
		opts.Env = nil
		if on {
			opts.Env = os.Getenv
		}
		return err
	})
}

func fluxVariableFlags(opts *flux.Options, flags *pflag.FlagSet) {
	opts.Substitute = map[string]string{}
	const usage = "flux layout: set a variable, as `NAME=VALUE`; may be repeated"
	flags.Func("flux-substitute", usage, func(pair string) error {
		name, value, found := strings.Cut(pair, "=")
		if !found {
			return errors.New("want NAME=VALUE")
		}
		opts.Substitute[name] = value
		return nil
	})
	flags.StringArrayVar(&opts.SubstituteFrom, "flux-substitute-from", nil,
		"flux layout: take variables from `[ConfigMap/|Secret/]NAME`; may be repeated")
}

// outputFlags declares the flags of an output directory, and returns its name.
func outputFlags(runner *command.Runner, cmd *cobra.Command) *string {
	flags := cmd.Flags()
	out := flags.StringP("output", "o", "", "the output `DIR`; with {name} or {path} in it, each PATH renders on its own")
	flags.BoolVar(&runner.AllowSecrets, "allow-secrets", false, "let a Secret's plain data into DIR")
	fluxChainFlags(&runner.Options.Appliers.Flux, flags)
	return out
}

func fluxChainFlags(opts *flux.Options, flags *pflag.FlagSet) {
	text := func(value *string, name, usage string) { flags.StringVar(value, name, "", "flux layout: "+usage) }
	text(&opts.Source, "flux-source", "the source, as `[KIND/][NAMESPACE/]NAME` (default flux-system)")
	text(&opts.Path, "flux-path", "DIR's `path` in the source (default: from the top of the Git repository)")
	text(&opts.DecryptionSecret, "flux-sops-secret", "the `Secret` with the SOPS keys")
	text(&opts.Namespace, "flux-namespace", "the `namespace` of the Kustomizations (default: the source's)")
	text(&opts.ServiceAccount, "flux-service-account", "the `account` to apply everything as")
	text(&opts.TargetNamespace, "flux-target-namespace", "the `namespace` to put every object in")
	flags.DurationVar(&opts.Timeout, "flux-timeout", 0,
		"flux layout: how long a level waits to be healthy before it retries (default 2m)")
}
