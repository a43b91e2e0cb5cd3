package effects

import (
	"context"
	"strings"
	"testing"

	"github.com/machine/machine/effects/internal/effecttest"
	"github.com/machine/machine/machine"
)

const listRefs = "git for-each-ref --format='%(refname)' refs/machine"

// forget does what the runtime does for a run that it discards.
func forget(g *effecttest.Folder, effect string) {
	g.Helper()
	handler := Handlers()[effect].(interface {
		Forget(context.Context, machine.Request) error
	})
	if err := handler.Forget(g.Context(), machine.Request{Run: g.Req.Run, Dir: g.Req.Dir, RunDir: g.Req.RunDir}); err != nil {
		g.Fatal(err)
	}
}

func newForkedRepo(t *testing.T) *effecttest.Folder {
	g := effecttest.NewRepo(t, Handlers())
	g.Sh("git switch -qc side; echo B >b.txt; git commit -qam side; git switch -q main; echo A >a.txt; git commit -qam main")
	return g
}

var keepers = map[string]string{
	"check":       `{"command":"true"}`,
	"git.changes": `{"tree":"side"}`,
	"git.merge":   `{"branch":"main","commit":"side","message":"m"}`,
}

func TestForgetDeletesTheRefsThatTheRunCreated(t *testing.T) {
	for effect, with := range keepers {
		g := newForkedRepo(t)
		forget(g, effect) // with nothing kept yet
		g.Once(effect, with)
		g.Sh("git pack-refs --all")
		g.Req.Retry = true
		g.Once(effect, with)
		g.Prints(listRefs+" | grep -c /r1/", "1")
		forget(g, effect)
		g.Prints(listRefs, "")
		forget(g, effect)
	}
}

func TestForgetSparesTheRefsOfALostRun(t *testing.T) {
	for _, left := range []string{"loose refs", "packed refs", "refs and the run's folder"} {
		for effect, with := range keepers {
			g := newForkedRepo(t)
			g.Once(effect, with)
			if left == "packed refs" {
				g.Sh("git pack-refs --all")
			}
			if !strings.HasSuffix(left, "folder") {
				g.Req.RunDir = t.TempDir()
			}
			before := g.Sh(listRefs)

			g.Req.Key = "" // a new run counts its intents from the start
			if out := g.Once(effect, with); strings.HasPrefix(out, "error") {
				t.Errorf("%s after %s: %s", effect, left, out)
			}
			g.Sh("echo new >new.txt")
			g.Once("git.changes", `{}`)
			g.Prints(listRefs+" | grep -c /r1/", "2")
			forget(g, effect)
			g.Prints(listRefs, before)
		}
	}
}

func TestForgetSparesWork(t *testing.T) {
	g := effecttest.NewRepo(t, Handlers())
	g.Sh("git worktree add -q ../w -b w; cd ../w; echo s >stray; git add .; git commit -qm oops; rm stray; echo A >a.txt")
	g.Once("git.changes", `{"dir":"../w"}`)
	tree := g.Sh("git for-each-ref --format='%(objectname)' refs/machine/r1/trees")
	g.Once("git.commit", `{"dir":"../w","tree":"`+tree+`","message":"m","tidy":"main"}`, `"problem":""`)
	g.Once("git.cleanup", `{"path":"../w","branch":"w","discard":true}`, `"removed":true`)
	forget(g, "git.changes")
	g.Prints(listRefs+" | cut -d/ -f4", "discarded\nreplaced")
}
