// Command render turns Workloads and other manifests into ordered, hashed manifests for Argo CD, Flux or the CVO.
package main

import "os"

func main() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		tuneCollector()
	}
	os.Exit(console{os.Stdin, os.Stdout, os.Stderr}.run(os.Args[1:]))
}
