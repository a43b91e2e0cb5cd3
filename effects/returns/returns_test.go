package returns

import (
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	const block = "'''my-return\nstatus: done\n'''\n"
	const quoting = "'''my-return\nsummary: mind the ''' here\nlog: |\n  '''\n  ok\n  '''\nstatus: done\n'''\n"
	ticks := func(s string) string { return strings.ReplaceAll(s, "'", "`") }
	for reply, want := range map[string]string{
		"Done.\n" + block + "Bye.":                  block,
		"'''my-return\nstatus: old\n'''\n" + block:  block,
		"''''md\nDone.\n" + block + "''''\n":        block,
		"'''sh\nnever closed\n" + block:             block,
		"- here:\n  ~~~my-return\n  a: b\n  ~~~\nx": "  ~~~my-return\n  a: b\n  ~~~\n",
		"'''my-return\nstatus: cut":                 "'''my-return\nstatus: cut",
		quoting + "Bye.":                            quoting,
	} {
		if got := Find(ticks(reply))["my-return"]; got != ticks(want) {
			t.Errorf("%q: got %q", reply, got)
		}
	}
	if got := Find(ticks("'''sh\nmake\n'''\n'''\na: b\n'''\n")); len(got) > 0 {
		t.Errorf("code, and a block with no label, gave %q", got)
	}
}
