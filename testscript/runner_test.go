package testscript

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func runText(t *testing.T, r Runner, text string) (Result, string) {
	file := filepath.Join(t.TempDir(), "s.txtar")
	if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	r.Program = "/bin/sh"
	result := r.Run(file)
	after, _ := os.ReadFile(file)
	return result, string(after)
}

func TestChecksCanFail(t *testing.T) {
	const object = "exec echo '{\"a\": [1], \"s\": \"x\"}'\n"
	for text, want := range map[string]string{
		"exits 3 sh -c 'exit 2'":      "exit status 2, want 3",
		"exits 1 no-such-program":     "not found",
		"operator false":              "exit status 1, want 0",
		"exits 3 operator true":       "exit status 0, want 3",
		"concurrently true false":     "1 of 2 succeeded, want 2",
		"append f a\nreplace f b c":   `does not hold "b"`,
		"exec echo {} {}\njson .":     "not one JSON value",
		object + "json s y":           `s is "x", want "y"`,
		object + "json -match s ^y":   `s is "x", want "^y"`,
		object + "json -len a 2":      `a is "1", want "2"`,
		object + "json a.1":           "a.1 is not in the JSON",
		object + "! json a":           "a is there",
		object + "! json s x":         "not wanted",
		object + "! json misspelt x":  "misspelt is not in the JSON",
		"append $MACHINE_TRACE wrong": "read the trace",
	} {
		if result, _ := runText(t, Runner{}, text); !result.Failed || !strings.Contains(result.Log, want) {
			t.Errorf("%q: want a failure with %q, got %+v", text, want, result)
		}
	}
}

func TestUpdateAndTrace(t *testing.T) {
	const line = `'{"lifecycle":"l","branch":"b"}' `
	result, after := runText(t, Runner{Update: true},
		"append $MACHINE_TRACE "+line+line+"\nexec pwd\nscrub\ncmp stdout $WORK/want\n-- want --\nold\n")
	if result.Failed || !strings.HasSuffix(after, "-- want --\n$WORK/repo\n") {
		t.Errorf("got %+v and\n%s", result, after)
	}
	if !slices.Equal(result.Taken, []Branch{{"l", "b"}}) {
		t.Errorf("took %v", result.Taken)
	}
}

func TestVocabulary(t *testing.T) {
	if result := (Runner{Program: "/bin/sh"}).Run("testdata/_runner/vocabulary.txtar"); result.Failed {
		t.Error(result.Log)
	}
}
