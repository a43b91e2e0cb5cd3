package app

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/machine/machine/cmd/internal/harness"
	"github.com/machine/machine/cmd/internal/launch"
	"github.com/machine/machine/cmd/internal/policy"
	"github.com/machine/machine/cmd/internal/setup"
	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/machine"
)

// site finds the folders and commands that a task needs here.
func (a App) site(ctx context.Context) (s launch.Site, err error) {
	place, err := a.place()
	if err != nil {
		return s, err
	}
	folders, err := a.git(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir", "--git-dir", "--show-toplevel")
	lines := strings.Split(folders, "\n")
	if err != nil || len(lines) != 3 {
		return s, Invalid("%s is not in a checkout of a git repository, which a task needs", a.Dir)
	}
	s = launch.Site{Main: place.Root, Common: lines[0], GitDir: lines[1], Top: lines[2], Store: place.State, Getenv: a.Getenv}
	sp, err := a.Lifecycle(governed)
	if err == nil {
		s.Needs, err = policy.FindNeeds(ctx, sp.Settings, place.Root)
	}
	return s, err
}

func (a App) git(ctx context.Context, args ...string) (string, error) {
	out, err := exec.CommandContext(ctx, "git", append([]string{"-C", a.Dir}, args...)...).Output()
	return strings.TrimSpace(string(out)), err
}

// A Launching says how to start a coding agent.
type Launching struct {
	Harness string
	Args    []string // the user's own
	launch.Flags
	DryRun bool
}

// Launch gives the line that starts a coding agent here, and makes the folders that it names.
func (a App) Launch(ctx context.Context, l Launching) (*view.Launch, error) {
	h, err := harness.Named(l.Harness)
	if err != nil {
		return nil, Invalid("%v", err)
	}
	s, err := a.site(ctx)
	if err != nil {
		return nil, err
	}
	options, installed := setup.Installed(h, s.Main)
	if !installed {
		return nil, refused("run `machine init --harness "+h.Name+"`", "this project has no hooks for %s", h.Title)
	}
	if _, here := setup.Installed(h, s.Top); !here && a.Warn != nil {
		a.Warn("warning: this checkout lacks " + h.Settings + ", so " + h.Title + " may run with no hooks; commit that file")
	}
	s.MCP, s.Flags = options.MCP, l.Flags
	line, err := launch.For(h, s)
	if err == nil && line.Check != nil && !l.DryRun {
		err = line.Check()
	}
	if err != nil {
		return nil, Invalid("%v", err)
	}
	if line.Argv = append(line.Argv, l.Args...); line.Dir == a.Dir {
		line.Dir = ""
	}
	for _, dir := range s.Outside() {
		// The policy is a file that an agent may have edited.
		if open := filepath.Clean(dir); machine.Within(open, s.Main) || machine.Within(open, filepath.Clean(a.Getenv("HOME"))) {
			return nil, refused("give worktrees and clean checkouts a folder of their own, in the policy",
				"%s would be open to the agent, and it holds far more than a task needs", dir)
		}
		if !l.DryRun {
			if err := os.MkdirAll(dir, 0o777); err != nil {
				return nil, err
			}
		}
	}
	return &view.Launch{Dir: line.Dir, Env: append([]string{}, line.Env...), Argv: line.Argv, Grants: line.Grants, Line: line.Shell()}, nil
}

// onPath finds a program as the caller's shell would, or gives "".
func (a App) onPath(name string) string {
	for _, dir := range filepath.SplitList(a.Getenv("PATH")) {
		if path, err := exec.LookPath(a.path(filepath.Join(dir, name))); err == nil {
			return path
		}
	}
	return ""
}
