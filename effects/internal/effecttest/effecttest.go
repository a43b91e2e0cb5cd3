// Package effecttest runs handlers for their tests.
package effecttest

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/machine/machine/machine"
)

// A Folder runs effects in a scratch folder with an awkward name.
type Folder struct {
	*testing.T
	Req      machine.Request
	handlers map[string]machine.Handler
}

// New makes a Folder with the given files.
func New(t *testing.T, handlers map[string]machine.Handler, files map[string]string) *Folder {
	f := &Folder{t, machine.Request{Dir: filepath.Join(t.TempDir(), "my [repo]"), RunDir: t.TempDir()}, handlers}
	for name, content := range files {
		os.MkdirAll(filepath.Dir(f.Req.Path(name)), 0o777)
		if err := os.WriteFile(f.Req.Path(name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return f
}

// Run carries out an effect twice, as after a crash, and returns its result.
func (f *Folder) Run(effect, with string) string {
	f.Helper()
	f.Req.Key += "k"
	f.Req.With = json.RawMessage(with)
	var outs [2]json.RawMessage
	for i := range outs {
		var err error
		f.Req.Retry = i > 0
		if outs[i], err = f.handlers[effect].Run(f.Context(), f.Req); err != nil {
			f.Fatalf("%s %s: %v", effect, with, err)
		}
	}
	if string(outs[0]) != string(outs[1]) {
		f.Errorf("%s gave %s, and on retry %s", effect, outs[0], outs[1])
	}
	return string(outs[0])
}

// Gives checks that the effect's result holds each of the given pieces of JSON.
func (f *Folder) Gives(effect, with string, pieces ...string) {
	f.Helper()
	out := f.Run(effect, with)
	for _, piece := range pieces {
		if !strings.Contains(out, piece) {
			f.Errorf("%s %s\n gave %s\n want %s", effect, with, out, piece)
		}
	}
}

// Once carries out an effect a single time, and checks that its result or error holds each piece.
func (f *Folder) Once(effect, with string, pieces ...string) string {
	f.Helper()
	if !f.Req.Retry {
		f.Req.Key += "o"
	}
	f.Req.With = json.RawMessage(with)
	out, err := f.handlers[effect].Run(f.Context(), f.Req)
	if err != nil {
		out = []byte("error: " + err.Error())
	}
	for _, piece := range pieces {
		if !strings.Contains(string(out), piece) {
			f.Errorf("%s %s\n gave %s\n want %s", effect, with, out, piece)
		}
	}
	return string(out)
}

// Holds checks the content of a file.
func (f *Folder) Holds(name, want string) {
	f.Helper()
	if got, err := os.ReadFile(f.Req.Path(name)); string(got) != want {
		f.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

// NewRepo gives run r1 a Folder that is a repository, with a.txt and b.txt committed on main.
func NewRepo(t *testing.T, handlers map[string]machine.Handler) *Folder {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	f := New(t, handlers, map[string]string{"a.txt": "a\n", "b.txt": "b\n", ".gitignore": "*.o\n"})
	f.Req.Run = "r1"
	f.Sh("git init -q -b main && git config user.name T && git config user.email t@example.com && git add . && git commit -qm first")
	return f
}

// Sh runs a script that must succeed, and returns what it printed.
func (f *Folder) Sh(script string) string {
	f.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = f.Req.Dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		f.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

// Prints checks what a script prints.
func (f *Folder) Prints(script, want string) {
	f.Helper()
	if got := f.Sh(script); got != want {
		f.Errorf("%s printed %q, want %q", script, got, want)
	}
}
