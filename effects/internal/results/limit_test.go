package results

import (
	"strings"
	"testing"
)

func TestTooManyTests(t *testing.T) {
	r := Reader{tests: make(List, maxTests-1)}
	r.Read(strings.NewReader("TAP version 13\n1..2\nok 1 - a\nok 2 - b\n"), "a.tap")
	if len(r.tests) != maxTests || !strings.Contains(r.Problem, "limit of 1000000 tests") {
		t.Errorf("%d tests, and the problem %q", len(r.tests), r.Problem)
	}
}
