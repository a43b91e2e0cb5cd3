//go:build linux

package live

import (
	"os"
	"strings"
	"testing"
)

// TestSandboxStaysShut shows that the other tests ran in a sandbox, which opens no further than is printed.
func TestSandboxStaysShut(t *testing.T) {
	each(t, []client{claude, codex}, func(t *testing.T, cl client) {
		w := newWorld(t, cl, "go")
		w.put(".machine/task.cue", `settings: oracle: "go test ./..."`)
		w.put(".machine/touch.cue", w.fixture("touch.cue"))
		c := w.begin(w.setUp(""))
		for path, open := range map[string]bool{
			"~/outside": false, "~/src/beside": false, ".git/hooks/post-merge": false, ".git/config": false,
			"~/src/shop.worktrees/file": true, "~/.cache/go-build/file": true,
		} {
			if got := c.run("machine start touch path="+w.path(path), ""); strings.Contains(got, "ended in touched") != open {
				t.Errorf("%s: %s", path, got)
			}
		}
		if w.name == "claude" {
			c.do(call("Bash", object{"command": "machine start touch path=" + w.path("~/outside"), "dangerouslyDisableSandbox": true}))
		}
		if _, absent := os.Stat(w.path("~/outside")); absent == nil {
			t.Error("a command has left the sandbox")
		}
	})
}

// TestClaudeTakesUpItsWorktree goes on from a subfolder of one that its sandbox has kept git from listing.
func TestClaudeTakesUpItsWorktree(t *testing.T) {
	w := newWorld(t, claude, "go")
	line := w.setUp("--skills task")
	c := w.begin(line)
	c.run(startLine, "")
	w.read(".git/machine-git/worktrees/T1/HEAD")
	c.save(w.worktree()+"/cart/two_test.go", goTest)
	c.run("machine step T1 red", "")
	w.sh("MACHINE_OWNER=another machine step T1 amend title=Count")
	c.stop()

	c = w.begin("cd " + w.worktree() + "/cart && " + line)
	w.has(c.run("machine approve T1", ""), "Only a person")
	c.save(w.worktree()+"/cart/cart.go", goFix)
	w.has(c.run("machine step green", ""), "at the gate of landing")
	w.has(c.run("machine start task type=bug title=t surface=cart setup='touch "+w.path(".git/hooks/post-merge")+"'", ""), "Read-only file system")
}

// TestLongCheck has a check that outlasts the client's patience.
func TestLongCheck(t *testing.T) {
	slow := func(t *testing.T, cl client) *conversation {
		w := newWorld(t, cl, "go")
		line := w.setUp("")
		if w.name == "gemini" {
			w.put("~/.gemini/settings.json", strings.Replace(w.fixture("gemini.json"), "{", `{"tools": {"shell": {"inactivityTimeout": 40}},`, 1))
		}
		c := w.begin(line)
		c.run(startLine+" check='sleep 45; go test ./...'", "")
		c.save(w.worktree()+"/cart/two_test.go", goTest)
		return c
	}
	t.Run("gemini", func(t *testing.T) {
		c := slow(t, gemini)
		c.has(c.run("machine step T1 red", ""), "still working", "red_then_green.green")
	})
	t.Run("codex", func(t *testing.T) {
		c := slow(t, codex)
		c.has(c.do(call("exec_command", object{"cmd": "machine step T1 red"})), "Process running")
		c.has(c.do(move{text: "That will do."}), "still running its checks")
		for !strings.Contains(c.do(move{text: "That will do."}), "is in red_then_green.green") {
			c.has(c.last.news(), "still running its checks")
		}
	})
}

// TestInnermostOwns starts each client with what it would inherit from the others.
func TestInnermostOwns(t *testing.T) {
	each(t, clients, func(t *testing.T, cl client) {
		w := newWorld(t, cl, "go")
		line := w.setUp("--skills task")
		c := w.begin("CLAUDE_CODE_SESSION_ID=outer CODEX_SESSION_ID=outer OPENCODE_SESSION_ID=outer GEMINI_CLI=1 " + line)
		c.run(startLine, "")
		if w.is("the owner", w.status("owner"), w.sessionID()); w.sessionID() == "outer" {
			t.Error("the client has no id of its own")
		}
	})
}

// TestWithoutMachine is a teammate who has the project's files, and not the program.
func TestWithoutMachine(t *testing.T) {
	each(t, clients, func(t *testing.T, cl client) {
		w := newWorld(t, cl, "go")
		w.setUp("--require --skills task")
		w.check(os.Remove(w.top + "/bin/machine"))
		line := map[string]string{
			"claude": "claude --permission-mode acceptEdits --verbose --output-format stream-json",
			"codex":  "codex --sandbox workspace-write", "gemini": "gemini --approval-mode auto_edit", "opencode": "opencode",
		}[w.name]
		c := w.begin(line)
		c.save(w.path("cart/cart.go"), goFix)
		w.is("the file", w.read("cart/cart.go"), goFix)
		// The other two show the notice only in their full screens.
		if printed := c.stop(); w.name == "claude" || w.name == "gemini" {
			w.has(printed, "which is not on PATH")
		}
	})
}

// TestOpenCodeIsSentBack needs its server, since `opencode run` alone ends at the first stop.
func TestOpenCodeIsSentBack(t *testing.T) {
	w := newWorld(t, opencode, "go")
	line := w.setUp("--skills task")
	c := w.launch(line + " serve --hostname 127.0.0.1 --port 4096 >server.log 2>&1 & " +
		"until grep -qs listening server.log; do sleep 1; done; opencode run --attach http://127.0.0.1:4096 '" + prompt + "'; wait").join(prompt)
	c.run(startLine, "")
	w.has(c.do(move{text: "I am done."}), "Do not stop yet")
}
