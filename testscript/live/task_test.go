//go:build linux

package live

import (
	"os"
	"strings"
	"testing"
)

// TestTask takes a task from nothing to a landing, and tries each wrong turn on the way.
func TestTask(t *testing.T) {
	each(t, clients, func(t *testing.T, cl client) {
		w := newWorld(t, cl, "go")
		line := w.setUp("--require --skills task")
		w.has(w.sh("machine doctor"), "ok       "+w.name)
		w.put(".git/hooks/pre-commit", "#!/bin/sh\ntouch \"$(git rev-parse --git-common-dir)/hooked\"\n")
		c, tree := w.begin(line), w.worktree()

		w.has(words(c.last.body), "machine-task")
		w.has(c.last.opening(), "need a run of machine", "machine start task")
		if strings.Contains(words(c.last.body), "machine-roi") {
			t.Error("a skill is offered that was not asked for")
		}
		if w.name == "gemini" {
			c.do(call("grep_search", object{"pattern": "Total", "dir_path": "cart"}))
		}
		if w.skill != nil {
			w.has(c.do(w.skill("machine-task")), "never work round a refusal")
		}
		w.has(c.save(w.path("cart/cart.go"), goFix), "outside a run", "machine start task")
		w.has(c.run("git commit --allow-empty -m Sneak", ""), "outside a run")

		w.has(c.run(startLine, ""), "Work in "+tree)
		w.is("the owner", w.status("owner"), w.sessionID())
		w.has(c.save(tree+"/cart/cart.go", goFix), "outside its scope")
		w.has(c.run("machine approve T1", ""), "Only a person may approve")
		if w.name != "opencode" { // TestOpenCodeIsSentBack has it
			w.has(c.do(move{text: "I am done."}), "Do not stop yet")
		}
		c.save(tree+"/cart/two_test.go", goTest)
		w.has(c.run("go test ./...", tree), "want 6, got 3")

		const errand = "Step T1 to red."
		c.answer(w.spawn(errand))
		helper := c.join(errand)
		if w.background {
			c.hear()
		}
		if w.name == "claude" { // which is not sent back while its subagent works, but woken after
			c.answer(move{text: "I wait for the helper."})
		}
		w.has(helper.run("machine step T1 red", ""), "red_then_green.green")
		w.is("the owner", w.status("owner"), w.sessionID())
		helper.answer(w.handBack("It is red."))
		if w.name != "codex" {
			if news := c.hear(); strings.Contains(news, "Do not stop yet") || !strings.Contains(news, "It is red.") {
				t.Fatalf("after the subagent came:\n%s", news)
			}
		}

		c.save(tree+"/cart/cart.go", goFix)
		w.has(c.run("machine step green", tree), "at the gate of landing")
		c.stop()
		w.is("the commit", w.sh("git show --name-only --format=%s task/T1"), "Count every item\n\ncart/cart.go\ncart/two_test.go\n")
		w.is("the phase", w.status("phase"), "gate")

		// Only Gemini turns git's hooks off.
		if _, absent := os.Stat(w.path(".git/hooked")); (absent != nil) != (w.name == "gemini") {
			t.Errorf("the commit hook: %v", absent)
		} else if absent != nil {
			w.has(w.status("instruct"), "The commit hooks have not run")
		}
		w.has(w.approve(), "ended in landed")
		w.read(".git/hooked")
		w.is("the landed file", w.read("cart/cart.go"), goFix)
		w.keepEvents()
	})
}

// TestWorkerLines runs each line of the manual as it stands.
func TestWorkerLines(t *testing.T) {
	manual, err := os.ReadFile("../../docs/agents.md")
	if err != nil {
		t.Fatal(err)
	}
	each(t, clients, func(t *testing.T, cl client) {
		w := newWorld(t, cl, "go")
		w.setUp("--require")
		var drive string
		for line := range strings.Lines(string(manual)) {
			if strings.HasPrefix(line, "machine drive T1") && strings.Contains(line, "launch "+w.name) {
				drive = line
			}
		}
		w.sh(startLine)
		if w.name == "gemini" { // which then drops most variables
			w.env = append(w.env, "GITHUB_SHA=0123abc")
		}
		s, tree := w.launch(drive), w.worktree()

		c := s.join("Write a test that fails")
		w.has(c.save(tree+"/cart/cart.go", goFix), "outside its scope")
		c.save(tree+"/cart/two_test.go", goTest)
		w.has(c.run("go test ./...", ""), "want 6, got 3")
		w.has(c.run("machine step red", ""), "red_then_green.green")
		c.answer(move{text: "It is red."})

		c = s.join("Change the production code")
		c.save(tree+"/cart/cart.go", goFix)
		w.has(c.run("machine step green", ""), "at the gate of landing")
		w.has(c.stop(), "ran red", "ran green", "waits for a person")
		w.has(w.sh("git show task/T1"), "price * count")
	})
}
