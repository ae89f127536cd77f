package registry

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"render.gitops.dev/render/internal/diag"
	"render.gitops.dev/render/internal/images"
	"render.gitops.dev/render/internal/kube"
	"render.gitops.dev/render/internal/kube/kinds"
	"render.gitops.dev/render/internal/output"
	"render.gitops.dev/render/internal/yamltree"
)

// Update is one run of render images.
type Update struct {
	// Set limits the run to the set of that name.
	Set string
	// Release, if not nil, stands in for the release image, and no registry is contacted.
	Release *Release

	sets     []string
	summary  strings.Builder
	problems diag.List
}

// Run updates the sets in files, all or none, and returns what it did in words.
func (u *Update) Run(ctx context.Context, files []string) (string, diag.List) {
	var edits []output.Change
	for _, file := range files {
		edits = append(edits, u.file(ctx, file)...)
	}
	picked := slices.DeleteFunc(slices.Clone(u.sets), func(name string) bool { return u.Set != "" && name != u.Set })
	switch {
	case u.problems.Failed():
	case len(picked) == 0:
		u.problems = diag.Errorf(strings.Join(files, " "), "no ImageSet %s; the sets are: %s", cmp.Or(u.Set, "here"),
			diag.Choices(u.sets))
	case len(picked) > 1 && u.Release != nil:
		u.problems = diag.Errorf("", "--from describes one release; pick its set with --set: %s", diag.Choices(picked))
	default:
		u.problems = append(u.problems, diag.From(output.Apply(nil, edits))...)
	}
	return u.summary.String(), u.problems
}

func (u *Update) file(ctx context.Context, name string) []output.Change {
	original, err := yamltree.ReadFile(name)
	_, problems := kube.Parse(name, original)
	problems = append(problems, diag.FileError(name, err)...)
	if problems.Failed() {
		u.problems = append(u.problems, problems...)
		return nil
	}
	chunks, _ := yamltree.Split(original) // it has just been parsed
	var text, out []byte
	for _, chunk := range chunks {
		text = append(text, chunk.Text...)
		out = append(out, u.document(ctx, name, chunk)...)
	}
	if bytes.Equal(out, text) {
		return nil
	}
	return output.Edit(name, original, out)
}

// document returns a chunk's text, with its set brought up to date. Any other document keeps its bytes.
func (u *Update) document(ctx context.Context, file string, chunk yamltree.Chunk) []byte {
	objects, _ := kube.ParseChunks(file, []yamltree.Chunk{chunk}) // the whole file has passed
	if len(objects) != 1 || (objects[0].GroupKind != kinds.ImageSet && objects[0].GroupKind != kinds.ClusterImageSet) {
		return chunk.Text
	}
	set, problems := images.Read(objects[0])
	u.sets = append(u.sets, set.Source.Name)
	u.problems = append(u.problems, problems...)
	if problems != nil || (u.Set != "" && u.Set != set.Source.Name) {
		return chunk.Text
	}
	values := u.resolve(ctx, set)
	values = slices.DeleteFunc(values, func(v value) bool { return set.Source.Node.Str(v.path...) == v.text })
	fmt.Fprintf(&u.summary, "%s\n", diag.Printable(fmt.Sprintf("%s: %s: %d updated", file, set.Source.ID, len(values))))
	if len(values) == 0 {
		return chunk.Text
	}
	if set.Immutable {
		u.problems = append(u.problems,
			set.Source.Warnf("", "is immutable; if the lock has it already, undo this and fill a set with a new name")...)
	}
	edited, err := edit(chunk.Text, values)
	if err != nil {
		u.problems = append(u.problems, set.Source.Errorf("", "cannot be edited: %v", err)...)
	}
	return edited
}

// resolve returns what the set's fields should be.
func (u *Update) resolve(ctx context.Context, set images.Set) (values []value) {
	failed := func(field string, err error) bool {
		if err != nil {
			u.problems = append(u.problems, set.Source.Errorf(field, "%v", err)...)
		}
		return err != nil
	}
	release := u.Release
	canList := set.Source.GroupKind == kinds.ImageSet
	if _, digest, pinned := strings.Cut(set.ReleaseImage, "@"); release != nil && pinned &&
		!slices.Contains(release.Digests, digest) {
		u.problems = append(u.problems,
			set.Source.Errorf("spec.releaseImage", "is not the release that --from describes; change it, or remove it")...)
	}
	if release == nil && set.ReleaseImage != "" {
		ref, err := pin(ctx, set.ReleaseImage)
		if err == nil && canList {
			release, err = fetchRelease(ctx, ref)
		}
		if failed("spec.releaseImage", err) {
			return nil
		}
		values = append(values, value{[]string{"spec", "releaseImage"}, ref})
	}
	if !canList {
		return values // Hive's kind has no place for images
	}
	images := maps.Collect(maps.All(set.Images))
	if release != nil {
		maps.Copy(images, release.Images)
		values = append(values, value{[]string{"spec", "version"}, cmp.Or(release.Version, string(set.Version))})
	}
	for _, name := range slices.Sorted(maps.Keys(images)) {
		ref := images[name]
		err := error(nil)
		if u.Release == nil {
			ref, err = pin(ctx, ref)
		}
		if !failed(yamltree.Join("spec.images", name), err) {
			values = append(values, value{[]string{"spec", "images", name}, ref})
		}
	}
	return values
}
