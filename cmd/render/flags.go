package main

import (
	"errors"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"render.gitops.dev/render/internal/fleet"
	"render.gitops.dev/render/pkg/fn"
)

// renderFlags declares the flags of every command that renders, and returns the fleet that they set up.
func renderFlags(c console, flags *pflag.FlagSet) *fleet.Fleet {
	f := &fleet.Fleet{Stdin: c.stdin, Progress: c.progress()}
	f.Options.Images = map[string]string{}
	flags.StringVar(&f.Lock, "lock", "", "the lock `FILE` (default: render.lock in a directory PATH, or PATH.lock for a file)")
	flags.Func("layout", "the `form` of the output: flat (default), flux or cvo", func(name string) error {
		f.Options.Layout = fn.Layout(name)
		return f.Options.Layout.Check()
	})
	flags.Func("image", "set a named image, as `NAME=REF`; may be repeated", func(pair string) error {
		name, ref, _ := strings.Cut(pair, "=")
		if f.Options.Images[name] = ref; name == "" || ref == "" {
			return errors.New("want NAME=REF")
		}
		return nil
	})
	flags.BoolFunc("images-from-env", "take a named image from NAME_IMAGE in the environment", func(value string) error {
		on, err := strconv.ParseBool(value)
		if f.Options.Env = nil; on {
			f.Options.Env = os.Getenv
		}
		return err
	})
	flags.BoolVar(&f.Options.SpecHash, "spec-hash", false, "add OpenShift's operator.openshift.io/spec-hash")
	flags.Func("load-restrictor", "as in kustomize: the `rule` LoadRestrictionsRootOnly (default) or LoadRestrictionsNone",
		func(rule string) error {
			f.LoadAnywhere = rule == "LoadRestrictionsNone"
			if !f.LoadAnywhere && rule != "LoadRestrictionsRootOnly" {
				return errors.New("want LoadRestrictionsRootOnly or LoadRestrictionsNone")
			}
			return nil
		})
	flux := &f.Files.Flux
	flux.Substitute = map[string]string{}
	flags.Func("flux-substitute", "flux layout: set a variable, as `NAME=VALUE`; may be repeated", func(pair string) error {
		name, value, found := strings.Cut(pair, "=")
		if !found {
			return errors.New("want NAME=VALUE")
		}
		flux.Substitute[name] = value
		return nil
	})
	flags.StringArrayVar(&flux.SubstituteFrom, "flux-substitute-from", nil,
		"flux layout: take variables from `[ConfigMap/|Secret/]NAME`; may be repeated")
	return f
}

// outputFlags declares the flags of an output directory, and returns its name.
func outputFlags(f *fleet.Fleet, flags *pflag.FlagSet) *string {
	out := flags.StringP("output", "o", "", "the output `DIR`; with {name} or {path} in it, each PATH renders on its own")
	flags.BoolVar(&f.Files.AllowSecrets, "allow-secrets", false, "let a Secret's plain data into DIR")
	flags.StringVar(&f.Files.Flux.Source, "flux-source", "", "flux layout: the source, as `[KIND/][NAMESPACE/]NAME` (default flux-system)")
	flags.StringVar(&f.Files.Flux.Path, "flux-path", "", "flux layout: DIR's `path` in the source (default: from the top of the Git repository)")
	flags.StringVar(&f.Files.Flux.DecryptionSecret, "flux-sops-secret", "", "flux layout: the `Secret` with the SOPS keys")
	flux := &f.Files.Flux
	flags.StringVar(&flux.Namespace, "flux-namespace", "", "flux layout: the `namespace` of the Kustomizations (default: the source's)")
	flags.StringVar(&flux.ServiceAccount, "flux-service-account", "", "flux layout: the `account` to apply everything as")
	flags.StringVar(&flux.TargetNamespace, "flux-target-namespace", "", "flux layout: the `namespace` to put every object in")
	flags.DurationVar(&flux.Timeout, "flux-timeout", 0, "flux layout: how long a level waits to be healthy before it retries (default 2m)")
	return out
}
