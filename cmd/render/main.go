// Command render turns Workloads and other manifests into ordered, hashed manifests for Argo CD, Flux or the CVO.
package main

import (
	"os"
	"runtime/debug"
)

func main() {
	// A run is short and keeps most of what it allocates, so collecting early only costs time.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(768 << 20)
	}
	os.Exit(console{os.Stdin, os.Stdout, os.Stderr}.run(os.Args[1:]))
}
