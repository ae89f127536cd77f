package output

import (
	"bytes"
	"io"
	"slices"
	"sync"

	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/parallel"
)

// A stream is formatted in parallel, one window of batches at a time, so that it is never in memory whole.
const (
	batchSize  = 32
	windowSize = 16 * batchSize
)

var buffers = sync.Pool{New: func() any { return bytes.NewBuffer(make([]byte, 0, 1024*batchSize)) }}

// WriteStream writes objects as one YAML stream.
func WriteStream(w io.Writer, objects []*kube.Object) (total int64, err error) {
	format := func(batch []*kube.Object) *bytes.Buffer {
		text := buffers.Get().(*bytes.Buffer)
		for _, o := range batch {
			if o != objects[0] {
				text.WriteString("---\n")
			}
			text.Write(o.Node.AppendYAML(text.AvailableBuffer()))
		}
		return text
	}
	for window := range slices.Chunk(objects, windowSize) {
		for _, text := range parallel.Map(slices.Collect(slices.Chunk(window, batchSize)), format) {
			n, err := text.WriteTo(w)
			total += n
			if err != nil {
				return total, err
			}
			buffers.Put(text)
		}
	}
	return total, nil
}
