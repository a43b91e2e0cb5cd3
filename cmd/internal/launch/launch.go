// Package launch starts a coding agent with the least that a task needs, and knows what each asks of its user.
//
// The grants name folders of one machine, so they go on the client's command line and in no file that a team shares.
package launch

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/machine/machine/cmd/internal/harness"
	"github.com/machine/machine/cmd/internal/policy"
	"github.com/machine/machine/cmd/internal/setup"
	"github.com/machine/machine/machine"
)

// A Site is a project as one user has it.
type Site struct {
	policy.Needs
	Main   string // the main checkout
	Common string // the git folder that all checkouts share
	Top    string // the checkout in which the client starts
	GitDir string // and its own git folder
	Store  string
	Getenv func(string) string

	MCP bool // the project registers our server
	Flags
}

// Flags is what a user has to ask for.
type Flags struct {
	SandboxOptional bool `help:"Start Claude Code even where its sandbox cannot, so that checks may run outside one."`
	LocalSockets    bool `help:"Let commands in Codex's sandbox use sockets among themselves, as Node and test servers do."`
}

// A Line starts a client.
type Line struct {
	Dir  string   // set for a client that reads the hooks only of the folder that it starts in
	Env  []string // added to the user's
	Argv []string
	// Check, if set, says why the client must not be started so.
	Check  func() error
	Grants []string // what it allows, in words
}

// Shell is l as it could be typed.
func (l Line) Shell() string {
	var words []string
	if l.Dir != "" {
		words = []string{"cd", setup.Quote(l.Dir), "&&"}
	}
	for _, entry := range l.Env {
		name, value, _ := strings.Cut(entry, "=")
		words = append(words, name+"="+setup.Quote(value))
	}
	for _, word := range l.Argv {
		words = append(words, setup.Quote(word))
	}
	return strings.Join(words, " ")
}

// A Lack keeps a client from a task, or from our hooks.
type Lack struct {
	What, Cure string
	Optional   bool // a flag gets round it
}

func lack(what, cure string) Lack { return Lack{What: what, Cure: cure} }

// readJSON decodes a file of settings over what v holds. What cannot be read sets nothing.
func readJSON[T any](path string, v *T) {
	text, _ := os.ReadFile(path)
	if text, err := hujson.Standardize(bytes.TrimPrefix(text, []byte("\ufeff"))); err == nil {
		json.Unmarshal(text, v)
	}
}

// A client is what we know of one, beyond its hooks.
type client struct {
	line    func(Site) (Line, error)
	lacks   func(Site) []Lack
	network string // how a person opens its sandbox to the network
	folder  string // and to a folder
	sockets string // and to local sockets, if it forbids those
}

func clientOf(h harness.Harness) client {
	return map[string]client{"claude": claude(), "codex": codex(), "gemini": gemini(), "opencode": opencode()}[h.Name]
}

// For gives the line that starts h at a site.
func For(h harness.Harness, s Site) (Line, error) {
	l, err := clientOf(h).line(s)
	if s.MCP {
		l.Grants = append(l.Grants, "call the tools of `machine mcp`, whose checks run outside any sandbox")
	}
	return l, err
}

// Suited gives the command that starts h at a site, and the site with the flags of that command.
func Suited(h harness.Harness, s Site) (string, Site) {
	if s.LocalSockets = h.Name == "codex" && s.Sockets && runtime.GOOS == "linux"; s.LocalSockets {
		return "machine launch --local-sockets " + h.Name, s
	}
	return "machine launch " + h.Name, s
}

// Lacks lists what the user has yet to do for h.
func Lacks(h harness.Harness, s Site) []Lack { return clientOf(h).lacks(s) }

// OpenNetwork, OpenFolder and OpenSockets finish the sentence "ask a person to".
func OpenNetwork(h harness.Harness) string { return clientOf(h).network }
func OpenFolder(h harness.Harness) string  { return clientOf(h).folder }
func OpenSockets(h harness.Harness) string { return clientOf(h).sockets }

// Outside lists the folders to write in that are neither a checkout nor git's. They must exist when the client starts.
func (s Site) Outside() []string {
	folders := slices.Concat(s.Folders, s.Caches)
	if !machine.Within(s.Common, s.Store) {
		folders = append(folders, s.Store)
	}
	return folders
}

// writes words the grants of Outside.
func (s Site) writes() (grants []string) {
	for _, dir := range s.Outside() {
		why := "the runs"
		if slices.Contains(s.Folders, dir) {
			why = "worktrees and clean checkouts"
		} else if slices.Contains(s.Caches, dir) {
			why = "a build cache"
		}
		grants = append(grants, "write in "+dir+", for "+why)
	}
	return grants
}

// gitSettings is what stays shut in the git folder, since git would run it outside the sandbox.
func (s Site) gitSettings() []string {
	return []string{filepath.Join(s.Common, "hooks"), filepath.Join(s.Common, "config")}
}

func (s Site) writesGit() string { return "write in " + s.Common + ", but for its hooks and config" }

// programs lists the first words of the commands that a worker runs.
func (s Site) programs() []string { return append([]string{"machine"}, s.Commands...) }

func (s Site) runs() string { return "run `" + strings.Join(s.programs(), "`, `") + "` unasked" }

// home gives a path in the user's folder, or in the one that a variable names in place of its first part.
func (s Site) home(variable, dir, name string) string {
	return filepath.Join(cmp.Or(s.Getenv(variable), filepath.Join(s.Getenv("HOME"), dir)), name)
}
