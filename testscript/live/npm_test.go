//go:build linux

package live

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

const (
	jsTest = `require("node:test")("two", () => require("node:assert").equal(require("./cart").total(3, 2), 6))` + "\n"
	jsFix  = `exports.total = require("times")` + "\n"
)

// npmWorld has a project whose one dependency comes from a server that no sandbox can reach.
func npmWorld(t *testing.T, cl client) *world {
	w := newWorld(t, cl, "npm")
	w.put("~/times/package.json", `{"name": "times", "version": "1.0.0"}`)
	w.put("~/times/index.js", "module.exports = (a, b) => a * b\n")
	registry := httptest.NewServer(http.FileServer(http.Dir(w.path("~/times"))))
	t.Cleanup(registry.Close)
	w.sh("(cd ~/times && npm pack --ignore-scripts) && npm install --ignore-scripts " + registry.URL + "/times-1.0.0.tgz")
	w.sh("git add -A && git commit -qm 'Multiply' && rm -r ~/.npm node_modules")
	return w
}

func (c *conversation) fixInJavaScript() {
	c.Helper()
	tree := c.worktree()
	c.save(tree+"/cart/two.test.js", jsTest)
	c.has(c.run("npm test", tree), "3 == 6")
	c.has(c.run("machine step T1 red", ""), "red_then_green.green")
	c.save(tree+"/cart/cart.js", jsFix)
	c.has(c.run("machine step T1 green", ""), "at the gate of landing")
	c.stop()
}

// TestNpm installs in the sandbox, from the cache that init has filled.
func TestNpm(t *testing.T) {
	each(t, []client{claude, codex}, func(t *testing.T, cl client) {
		w := npmWorld(t, cl)
		c := w.begin(w.setUp(""))
		w.has(c.run(startLine, ""), "Work in")
		if w.name == "codex" { // whose line lets commands reach each other, and nothing else
			w.put("~/sockets.js", w.fixture("sockets.js"))
			w.has(c.run("node ~/sockets.js "+w.url, ""), "own: reached", "other: barred")
			w.has(c.run("node -e 'fetch(process.argv[1])' "+w.url, ""), "was blocked")
		}
		w.read(w.worktree() + "/node_modules/times/index.js")
		c.fixInJavaScript()
	})
}

// TestBlockedSetup follows each cure that the refusal names.
func TestBlockedSetup(t *testing.T) {
	each(t, []client{claude, codex}, func(t *testing.T, cl client) {
		w := npmWorld(t, cl)
		w.setUp("")
		w.sh("rm -r ~/.npm")
		c := w.begin("machine launch " + w.name)
		w.has(c.run(startLine, ""), "setup exits 1", "sandbox has kept this from the network", "`machine doctor`")
		if w.name == "claude" {
			w.sh("machine doctor")
			c.has(c.run("machine step T1 red", ""), "the check passes")
		} else {
			const cure = "machine launch codex -c permissions.machine.network.enabled=true"
			w.has(c.last.news(), cure)
			c.run("machine step T1 abort discard=true", "")
			c.stop()
			w.sh("machine prune T1 --saved")
			c = w.begin(cure)
			c.run(startLine, "")
		}
		c.fixInJavaScript()
	})
}
