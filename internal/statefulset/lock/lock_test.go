package lock

import (
	"bytes"
	"os"
	"strings"
	"testing"
)

// version1 has every field of the first format. It must open whole in every later release.
func version1(t testing.TB) []byte {
	data, err := os.ReadFile("testdata/version1.lock")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestAVersion1LockOpensWhole(t *testing.T) {
	for _, data := range [][]byte{
		version1(t),
		append([]byte("\ufeff"), bytes.ReplaceAll(version1(t), []byte("\n"), []byte("\r\n"))...),
	} {
		l, problems := Parse("render.lock", data)
		if problems != nil {
			t.Fatal(problems)
		}
		if !bytes.Equal(l.Bytes(), version1(t)) || !l.StatefulSets["shop/db"].DeletesClaims {
			t.Errorf("got:\n%s", l.Bytes())
		}
	}
}

func TestADamagedLockIsNeverAnEmptyOne(t *testing.T) {
	whole := string(version1(t))
	damaged := []string{
		whole + "---\n" + whole, "[]", strings.Replace(whole, "Delete", "Delet", 1),
		strings.Replace(whole, "statefulSets", "statefulsets", 1),
		strings.Replace(whole, "volumeClaimTemplates", "volumeClaimTemplate", 1), strings.Replace(whole, "10Gi", "ten", 1),
		strings.Replace(whole, "statefulSets", "<<<<<<< HEAD\nstatefulSets", 1),
	}
	for cut := range len(whole) - 1 {
		damaged = append(damaged, whole[:cut])
	}
	for _, text := range damaged {
		if _, problems := Parse("render.lock", []byte(text)); !problems.Failed() ||
			!strings.Contains(problems.Error(), "damaged") {
			t.Fatalf("got %v for:\n%s", problems, text)
		}
	}
	if _, problems := Parse("render.lock",
		[]byte(strings.Replace(whole, "version: 1", "version: 3\nnew: field", 1))); !strings.Contains(problems.Error(),
		"upgrade render") {
		t.Errorf("a newer lock: %v", problems)
	}
}

func FuzzLock(f *testing.F) {
	f.Add(version1(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		l, problems := Parse("render.lock", data)
		if problems != nil {
			return
		}
		if again, problems := Parse("render.lock", l.Bytes()); problems != nil || !bytes.Equal(again.Bytes(), l.Bytes()) {
			t.Fatalf("what was written does not read back (%v):\n%s", problems, l.Bytes())
		}
	})
}

func TestEachNewFieldComesBackAndMakesItVersion2(t *testing.T) {
	for name, edit := range map[string]func(*Lock, *Entry){
		"claims":          func(l *Lock, _ *Entry) { l.Claims["shop/pages"] = true },
		"namespaces":      func(l *Lock, _ *Entry) { l.Namespaces["shop"] = true },
		"whenDeletedFrom": func(_ *Lock, e *Entry) { e.PolicyFrom = FromCluster },
		"lagging":         func(_ *Lock, e *Entry) { e.SetClaim("data", Claim{Lagging: true}) },
		"abandoned":       func(_ *Lock, e *Entry) { e.SetClaim("data", Claim{Abandoned: true}) },
		"count":           func(_ *Lock, e *Entry) { e.SetClaim("data", Claim{Count: 2}) },
	} {
		l, _ := Parse("render.lock", version1(t))
		edit(l, l.StatefulSets["shop/db"])
		written := l.Bytes()
		if !bytes.Contains(written, []byte(name+":")) || !bytes.HasSuffix(written, []byte("version: 2\n")) {
			t.Errorf("%s:\n%s", name, written)
		}
		read, problems := Parse("render.lock", written)
		if problems != nil || !bytes.Equal(read.Bytes(), written) {
			t.Errorf("%s does not come back: %v", name, problems)
		}
	}
}
