package results

import (
	"strings"
	"testing"
)

func TestTAPWithTrailingSpaces(t *testing.T) {
	l, problem := read("a.tap", "TAP version 13 \nnot ok 1 - a \n  --- \n  error: no \n  ... \nok 2 - b \n1..2 \n")
	if spell(l) != "a=failed b=passed" || problem != "" {
		t.Error(spell(l), problem)
	}
}

func TestTooManyTests(t *testing.T) {
	r := Reader{tests: make(List, maxTests-1)}
	r.Read(strings.NewReader("TAP version 13\n1..2\nok 1 - a\nok 2 - b\n"), "a.tap")
	if len(r.tests) != maxTests || !strings.Contains(r.Problem, "limit of 1000000 tests") {
		t.Errorf("%d tests, and the problem %q", len(r.tests), r.Problem)
	}
}
