// Command dist builds the release files: static binaries, and an OCI image made without Docker.
package main

import (
	"flag"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	version := flag.String("version", "devel", "the version that the binaries report")
	out := flag.String("out", "dist", "the directory to write to")
	platforms := flag.String("platforms", "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64",
		"the platforms to build")
	flag.Parse()
	log.SetFlags(0)
	linux := map[string]string{}
	for platform := range strings.FieldsSeq(*platforms) {
		system, arch, _ := strings.Cut(platform, "/")
		path := filepath.Join(*out, "render-"+system+"-"+arch)
		switch system {
		case "windows":
			path += ".exe"
		case "linux":
			linux[arch] = path
		}
		cmd := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w -X main.version="+*version, "-o", path,
			"./cmd/render")
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch)
		cmd.Stderr = os.Stderr
		if err := cmd.Run(); err != nil {
			log.Fatalf("%s: %v", path, err)
		}
		log.Print(path)
	}
	image := filepath.Join(*out, "render-image")
	if err := writeImage(image, *version, linux); err != nil {
		log.Fatalf("%s: %v", image, err)
	}
	log.Print(image)
}
