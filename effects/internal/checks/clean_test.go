package checks

import (
	"encoding/json"
	"fmt"
	"sync"
	"testing"

	"github.com/machine/machine/effects/internal/effecttest"
)

// inPool gives a repository, and the arguments of a check in one of its clean checkouts.
func inPool(t *testing.T) (*effecttest.Folder, func(command, setup string) string) {
	g, pool := effecttest.NewRepo(t, Handlers()), t.TempDir()
	g.Req.StateDir = t.TempDir()
	return g, func(command, setup string) string {
		return fmt.Sprintf(`{"command":%q,"setup":%q,"scratch":%q,"away":true,"clean":{"base":"HEAD",`+
			`"manifests":["a.txt"],"caches":["kept.o"],"installers":["^sh install"],"builds":"postinstall"}}`, command, setup, pool)
	}
}

func TestCleanCheckoutForgetsWhatACommandDid(t *testing.T) {
	g, with := inPool(t)
	const setup = "test -d deps || { mkdir deps; echo whole >deps/a; }"
	g.Once("check", with("echo x >>b.txt; git update-index --assume-unchanged b.txt; echo x >deps/a; mkdir x.o kept.o; touch x.o/a kept.o/a; chmod 500 x.o", setup), `"ok":true`)
	g.Once("check", with("cat b.txt deps/a; ls -d *.o", setup), `"output":"b\nwhole\nkept.o"`)
	g.Once("check", with("rm .git", setup))
	g.Once("check", with("git status --short -uno; cat b.txt", setup), `"output":"b"`)
}

func TestInstallerRunsOnlyForNewManifests(t *testing.T) {
	g, with := inPool(t)
	g.Sh(`echo 'echo >>"$MACHINE_MAIN/installs.o"; mkdir -p deps; cp a.txt deps' >install; git add install; git commit -qm Install`)
	for _, c := range []struct{ edit, installs string }{
		{"true", "1"}, {"echo x >b.txt", "1"}, {"echo x >a.txt", "2"}, {"echo postinstall >a.txt", "3"}, {"echo y >b.txt", "4"},
	} {
		g.Sh(c.edit)
		g.Once("check", with("cmp a.txt deps/a.txt", "sh install"), `"ok":true`)
		g.Prints("grep -c '' installs.o", c.installs)
	}
}

func TestSetupDoesNotLinkTwice(t *testing.T) {
	g, with := inPool(t)
	g.Sh("mkdir deps.o")
	for range 2 {
		g.Once("check", with("test -d deps.o/", `ln -s "$MACHINE_MAIN/deps.o" deps.o`), `"ok":true`)
	}
	g.Prints("ls deps.o", "")
}

func TestChecksAtOnceEachHaveACheckout(t *testing.T) {
	const n = 6
	g, with := inPool(t)
	met := t.TempDir()
	command := fmt.Sprintf("mkdir mine && touch %s/$$ && until test $(ls %[1]s | wc -l) = %d; do sleep 0.02; done", met, n)
	var wg sync.WaitGroup
	for i := range n {
		req := g.Req
		req.Run, req.Key, req.RunDir, req.With = fmt.Sprint("r", i), "k", t.TempDir(), json.RawMessage(with(command, ""))
		wg.Go(func() {
			var out struct{ OK bool }
			text, err := Handlers()["check"].Run(t.Context(), req)
			if json.Unmarshal(text, &out); !out.OK {
				t.Errorf("%s %v", text, err)
			}
		})
	}
	wg.Wait()
}
