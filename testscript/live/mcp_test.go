//go:build linux

package live

import (
	"strings"
	"testing"
)

// TestMCP takes a task to the gate with no shell. For Gemini CLI that is the way with its sandbox on.
func TestMCP(t *testing.T) {
	each(t, clients, func(t *testing.T, cl client) {
		w := newWorld(t, cl, "go")
		if w.name == "gemini" {
			w.put("~/.gemini/settings.json", strings.Replace(w.fixture("gemini.json"), `"security": {`, `"security": {"toolSandboxing": true, `, 1))
		}
		c, tree := w.begin(w.setUp("--mcp --require --skills task")), w.worktree()
		w.sh("machine doctor")
		w.has(c.do(w.mcp("status", object{"lifecycle": "task"})), "surface")
		w.has(c.do(w.mcp("start", object{"lifecycle": "task", "id": "T1", "data": object{"type": "bug", "title": "Count", "surface": []string{"cart/**"}}})), tree)
		w.is("the owner", w.status("owner"), w.sessionID())
		c.save(tree+"/cart/two_test.go", goTest)
		w.has(c.do(w.mcp("step", object{"run": "T1", "event": "red"})), "red_then_green.green")
		c.save(tree+"/cart/cart.go", goFix)
		c.do(w.mcp("step", object{"run": "T1", "event": "green"}))
		w.has(c.do(w.mcp("step", object{"run": "T1", "event": "approve"})), "a person's decision")
		w.is("the phase", w.status("phase"), "gate")
		c.stop()
	})
}
