package fn_test

import (
	"bytes"
	"fmt"
	"io"
	"testing"

	"render.gitops.dev/render/pkg/fn"
	"render.gitops.dev/render/tests/fleet"
)

func benchmarkRender(b *testing.B, data []byte) {
	b.ReportAllocs()
	for b.Loop() {
		result, err := fn.Render(fn.Parse("fleet.yaml", data), fn.Options{})
		if err != nil {
			b.Fatal(err)
		}
		if _, err := result.WriteTo(io.Discard); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkRender(b *testing.B) {
	for _, n := range []int{1, 100, 1000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) { benchmarkRender(b, []byte(fleet.Workloads(n))) })
	}
}

func BenchmarkPassThrough(b *testing.B) {
	result, err := fn.Render(fn.Parse("fleet.yaml", []byte(fleet.Workloads(1000))), fn.Options{})
	if err != nil {
		b.Fatal(err)
	}
	var rendered bytes.Buffer
	if _, err := result.WriteTo(&rendered); err != nil {
		b.Fatal(err)
	}
	benchmarkRender(b, rendered.Bytes())
}
