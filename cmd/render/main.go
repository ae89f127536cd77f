// Command render turns Workloads and other manifests into ordered, hashed manifests for Argo CD, Flux or the CVO.
package main

import (
	"os"

	"render.gitops.dev/render/internal/gitrev"
)

func main() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		tuneCollector()
	}
	gitrev.ForgetRepository()
	os.Exit(console{os.Stdin, os.Stdout, os.Stderr}.run(os.Args[1:]))
}
