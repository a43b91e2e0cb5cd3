package checks

import (
	"os/exec"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
)

var neutral = []string{`^(true|echo|tail|cat|cd)(\s|$)`}

// lines gives each the status that it is judged by.
var lines = map[string]int{
	"bad | tail -1":                      3,
	"bad 2>&1 | cat | tail -1; echo end": 3,
	"bad # why\necho end":                3,
	"bad || true":                        3,
	"bad || { echo no; true; }":          3,
	"cd . && (bad || true)":              3,
	"bad | cat && good":                  3,
	"good && bad; echo end;":             3,
	"(bad | cat; echo end) | tail":       3,
	"if good; then bad; fi; echo end":    3,
	"good | tail -1; echo end":           0,
	"bad || good":                        0,
	"bad; good":                          0,
	"bad || true; good":                  0,
	"good && (bad || true)":              0,
	"bad | grep -q bad":                  0,
	"! bad; echo end":                    0,
	"bad; test $? = 3; echo end":         0,
	"bad & echo end; wait":               0,
	"cat <<E | good\nx\nE\necho end":     0,
	"bad || { echo no; exit 4; }":        4,
}

func TestUnmask(t *testing.T) {
	const functions = "bad() { echo bad; return 3; }; good() { echo good; }\n"
	for line, want := range lines {
		u, err := unmask(line, neutral, t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		plain, _ := exec.Command("sh", "-c", functions+line).CombinedOutput()
		cmd := exec.Command("sh", "-c", functions+u.text)
		out, _ := cmd.CombinedOutput()
		got := trial{exit: cmd.ProcessState.ExitCode()}
		if u.reveal(&got, 0); got.exit != want || len(out) != len(plain) {
			t.Errorf("%q as %q exits %d and prints %q, want %d and %q", line, u.text, got.exit, out, want, plain)
		}
	}
}

// A line that is valid shell stays so.
func FuzzUnmask(f *testing.F) {
	for line := range lines {
		f.Add(line)
	}
	parses := func(line string) bool {
		_, err := syntax.NewParser(syntax.Variant(syntax.LangPOSIX)).Parse(strings.NewReader(line), "")
		return err == nil
	}
	f.Fuzz(func(t *testing.T, line string) {
		if u, err := unmask(line, neutral, "it's here"); err != nil || parses(line) && !parses(u.text) {
			t.Fatalf("%q became %q (%v)", line, u.text, err)
		}
	})
}
