package template

import (
	"os"
	"strings"
	"testing"
)

var data = map[string]any{"Values": map[string]any{
	"b": int64(2),
	"a": "one",
	"c": []any{"x", "y"},
	"d": map[string]any{"k": true},
}}

func TestTheSameTemplateAlwaysGivesTheSameText(t *testing.T) {
	for text, want := range map[string]string{
		`{{ range keys .Values }}{{ . }}{{ end }} {{ values .Values }}`:              "abcd [one 2 [x y] map[k:true]]",
		`{{ get .Values "z" | default "none" }} {{ index .Values "c" 1 | upper }}`:   "none Y",
		`{{ toYaml .Values.d | indent 2 }} {{ toJson .Values.c }}`:                   `  k: true ["x","y"]`,
		`{{ define "n" }}{{ printf "%03d" . }}{{ end }}{{ template "n" .Values.b }}`: "002",
		`{{ range until 5000 }}{{ end }}{{ range 3 }}{{ add . 1 }}{{ end }}`:         "123",
	} {
		for range 100 {
			if got, err := Run(text, data); err != nil || got != want {
				t.Fatalf("%s: got %q (%v), want %q", text, got, err, want)
			}
		}
	}
}

func TestTheAllowedFunctionsExistAndAreDocumented(t *testing.T) {
	for name, f := range library() {
		if f == nil {
			t.Errorf("sprig has no %s", name)
		}
	}
	if page, err := os.ReadFile("../../../docs/workload.md"); err != nil ||
		!strings.Contains(string(page), strings.ReplaceAll(allowed, "\t", "")) {
		t.Errorf("docs/workload.md lists other functions (%v)", err)
	}
}

func TestRefusals(t *testing.T) {
	cases := map[string]string{
		`{{ .Values.z }}`:                             `no value for "z"`,
		`{{ index .Values "z" }}`:                     `no value for "z"`,
		`{{ first list }}`:                            "missing or null",
		`{{ printf "%p" .Values }}`:                   "not deterministic",
		`{{ fromJson "{" }}`:                          "unexpected end",
		`{{ div 1 0 }}`:                               "divide by zero",
		`{{ range 100000 }}0123456789abcdef{{ end }}`: "output passes the limit",
	}
	for name := range strings.FieldsSeq("now env expandenv uuidv4 randInt randAlpha shuffle genPrivateKey genCA bcrypt " +
		"htpasswd encryptAES ago toDate durationRound getHostByName set merge") {
		cases["{{ "+name+" }}"] = "not defined"
	}
	for _, runaway := range []string{
		`{{ range 9000000000000 }}{{ end }}`,
		`{{ range 5000 }}{{ range 5000 }}{{ range 5000 }}{{ end }}{{ end }}{{ end }}`,
		`{{ define "a" }}{{ template "a" }}{{ template "a" }}{{ end }}{{ template "a" }}`,
		`{{ repeat 9000000000 "x" }}`, `{{ until 9000000000 }}`, `{{ untilStep 0 9000000000 1 }}`, `{{ seq 9000000000 }}`,
		`{{ indent 9000000000 "x" }}`,
		`{{ $a := "x" }}{{ range 99 }}{{ $a = print $a $a }}{{ end }}`,
		`{{ $a := list 1 }}{{ range 99 }}{{ $a = list $a $a }}{{ end }}{{ $a }}`,
		`{{ $a := repeat 500000 "x" }}{{ replace "x" $a $a }}`,
		`{{ $a := repeat 500000 "x" }}{{ regexReplaceAll "x" $a $a }}`,
		`{{ $a := repeat 500000 "x" }}{{ join $a (until 100000) }}`,
		`{{ printf (repeat 100000 "%999999[1]d") 1 }}`,
		`{{ uniq (until 300000) }}`,
	} {
		cases[runaway] = "limit on"
	}
	for text, want := range cases {
		if _, err := Run(text, data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %.200v, want %q", text, err, want)
		}
	}
}
