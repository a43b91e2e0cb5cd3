//go:build linux

package live

import (
	"cmp"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/machine/machine/testscript/internal/program"
)

// A world is a project, and a user who has one client and nothing else.
type world struct {
	*testing.T
	client
	top, home, repo string
	env             []string
	model           *model
	url             string
}

// newWorld commits a project of testdata.
func newWorld(t *testing.T, c client, project string) *world {
	if unfit != "" {
		t.Skip(unfit)
	}
	// Sandboxes leave the temporary folder open, so a project there would pass falsely.
	top, err := os.MkdirTemp("/var/tmp", "live-")
	w := &world{T: t, client: c, top: top, home: top + "/home", repo: top + "/home/src/shop", model: &model{requests: make(chan *request, 64)}}
	w.check(err)
	t.Cleanup(func() {
		if t.Failed() {
			t.Log("its files are in", top)
		} else {
			os.RemoveAll(top)
		}
	})
	server := httptest.NewServer(w.model)
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	w.url = server.URL

	tools, err := filepath.Abs(*installed)
	w.check(err)
	golang, err := exec.LookPath("go")
	w.check(err)
	w.check(os.MkdirAll(top+"/bin", 0o777))
	w.check(os.MkdirAll(top+"/tmp", 0o777))
	// What the hook is sent is kept, for the fixtures.
	w.put(top+"/bin/machine", strings.ReplaceAll(`#!/bin/sh
[ "$1" = hook ] || exec PROGRAM "$@"
event=$(cat)
printf '%s\n' "$event" >>"$HOME/hooks.jsonl"
printf %s "$event" | PROGRAM "$@"
`, "PROGRAM", built(t)))
	w.check(os.Symlink(golang, top+"/bin/go"))
	if c.name != "" {
		w.check(os.Symlink(filepath.Join(tools, "node_modules", c.program), top+"/bin/"+c.name))
	}
	path := top + "/bin:" + tools + "/env/bin:/usr/bin:/bin"
	w.env = []string{"PATH=" + path, "HOME=" + w.home, "TMPDIR=" + top + "/tmp", "SHELL=/bin/bash", "LANG=C.UTF-8", "TERM=dumb"}
	w.put("~/.bash_profile", "export PATH="+path+"\n")
	w.put("~/.gitconfig", "[user]\nname = A User\nemail = user@example.com\n[init]\ndefaultBranch = main\n")
	w.put("~/.npmrc", "registry="+w.url+"\nupdate-notifier=false\naudit=false\nfund=false\nfetch-retries=0\n")
	w.check(os.MkdirAll(w.repo, 0o777))
	w.put("~/.config/go/telemetry/mode", "off\n")

	w.warm()

	archive, err := txtar.ParseFile(filepath.Join("testdata", project+".txtar"))
	w.check(err)
	w.check(txtar.Write(archive, w.repo))
	w.sh("git init -q && git add -A && git commit -qm Begin")
	if c.prepare != nil {
		c.prepare(w)
	}
	return w
}

var shared struct{ program, cache string }

func built(t *testing.T) string {
	if shared.program == "" {
		shared.program = program.Build(t, "../..", "live")
	}
	return shared.program
}

// warm gives the user a cache in which Go's own packages are built, as any user's is.
func (w *world) warm() {
	if shared.cache == "" {
		shared.cache, _ = filepath.Abs(filepath.Join(*installed, "go-build"))
		w.sh("GOCACHE=" + shared.cache + " go vet testing")
		w.sh("GOCACHE=" + shared.cache + " go build testing testing/internal/testdeps")
	}
	w.sh("mkdir -p ~/.cache && cp -R " + shared.cache + " ~/.cache/go-build")
}

func (w *world) check(err error) {
	if w.Helper(); err != nil {
		w.Fatal(err)
	}
}

// path resolves a name in the project, or one that starts with ~.
func (w *world) path(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(w.home, rest)
	} else if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(w.repo, name)
}

func (w *world) put(name, text string) {
	w.Helper()
	w.check(cmp.Or(os.MkdirAll(filepath.Dir(w.path(name)), 0o777), os.WriteFile(w.path(name), []byte(text), 0o777)))
}

func (w *world) read(name string) string {
	w.Helper()
	text, err := os.ReadFile(w.path(name))
	w.check(err)
	return string(text)
}

// try runs a line as the person, outside any client.
func (w *world) try(line string) (string, error) {
	cmd := exec.Command("sh", "-c", line)
	cmd.Dir, cmd.Env = w.repo, w.env
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// sh is try for a line that must succeed.
func (w *world) sh(line string) string {
	w.Helper()
	out, err := w.try(line)
	if err != nil {
		w.Fatalf("%s: %v\n%s", line, err, out)
	}
	return out
}

func (w *world) fixture(name string) string {
	w.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	w.check(err)
	return string(text)
}
