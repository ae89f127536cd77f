// Command render turns Workloads and other manifests into ordered, hashed manifests for Argo CD, Flux or the CVO.
package main

import (
	"os"

	"render.gitops.dev/render/internal/source/git"
)

func main() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		tuneCollector()
	}
	git.ForgetRepository()
	c := &console{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	os.Exit(run(c, os.Args[1:]))
}
