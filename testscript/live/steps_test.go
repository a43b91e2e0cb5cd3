//go:build linux

package live

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/rogpeppe/go-internal/txtar"
	"github.com/tidwall/gjson"
)

const (
	prompt    = "Make the total count every item."
	startLine = "machine start task --id T1 type=bug title='Count every item' surface='cart/**'"

	goTest = "package cart\n\nimport \"testing\"\n\nfunc TestTwo(t *testing.T) {\n\tif got := Total(3, 2); got != 6 {\n\t\tt.Fatal(\"want 6, got\", got)\n\t}\n}\n"
	goFix  = "package cart\n\nfunc Total(price, count int) int { return price * count }\n"
)

func each(t *testing.T, list []client, test func(*testing.T, client)) {
	for _, c := range list {
		t.Run(c.name, func(t *testing.T) { test(t, c) })
	}
}

// setUp does what a user does: one command, a commit, and what that command asks of them. It gives the launch line.
func (w *world) setUp(flags string) string {
	w.Helper()
	out := w.sh("machine init --harness " + w.name + " " + flags)
	w.Log(out)
	if w.sh("git add -A && git commit -qm 'Set up'"); w.trust != nil {
		w.trust(w)
	}
	return regexp.MustCompile(`start it with: (.*)`).FindStringSubmatch(out)[1]
}

// begin gives a launch line the prompt.
func (w *world) begin(line string) *conversation {
	w.Helper()
	return w.launch(fmt.Sprintf("%s %s '%s'", line, w.headless, prompt)).join(prompt)
}

func (w *world) worktree() string { return w.repo + ".worktrees/T1" }

// status reads a field of the run.
func (w *world) status(field string) string {
	w.Helper()
	return gjson.Get(w.sh("machine status T1 --json"), field).String()
}

// approve is a person at a terminal.
func (w *world) approve() string {
	w.Helper()
	cmd := exec.Command("sh", "-c", "machine approve T1")
	cmd.Dir, cmd.Env = w.repo, w.env
	terminal, err := pty.Start(cmd)
	w.check(err)
	defer terminal.Close()
	fmt.Fprintln(terminal, "yes")
	out, _ := io.ReadAll(terminal) // a terminal ends with an error
	if err := cmd.Wait(); err != nil {
		w.Fatalf("approve: %v\n%s", err, out)
	}
	return string(out)
}

func (c *conversation) run(line, dir string) string {
	c.Helper()
	return c.do(c.shell(line, dir))
}

func (c *conversation) save(path, text string) (reply string) {
	c.Helper()
	for _, mv := range c.write(path, text) {
		reply = c.do(mv)
	}
	return reply
}

// sessionID is the conversation that the hook was first told of.
func (w *world) sessionID() string {
	first, _, _ := strings.Cut(w.read("~/hooks.jsonl"), "\n")
	return gjson.Get(first, "session_id").Str
}

func (w *world) is(what, got, want string) {
	if w.Helper(); got != want || got == "" {
		w.Fatalf("%s is %q, not %q", what, got, want)
	}
}

// keepEvents makes what the client has sent to the hook a fixture of make test.
func (w *world) keepEvents() {
	const scenario = "../testdata/harness/clients.txtar"
	if !*record {
		return
	}
	archive, err := txtar.ParseFile(scenario)
	w.check(err)
	sent := strings.NewReplacer(w.repo, "$WORK/repo", w.top, "$WORK", w.sessionID(), "me", filepath.Base(w.top), "live").Replace(w.read("~/hooks.jsonl"))
	for i, f := range archive.Files {
		if f.Name == w.name+".jsonl" {
			archive.Files[i].Data = []byte(sent)
		}
	}
	w.check(os.WriteFile(scenario, txtar.Format(archive), 0o666))
}
