package app

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/machine/machine/cmd/internal/harness"
	"github.com/machine/machine/cmd/internal/launch"
	"github.com/machine/machine/cmd/internal/policy"
	"github.com/machine/machine/cmd/internal/setup"
	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/cmd/internal/volume"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec/data"
)

// A doctor gathers findings.
type doctor struct {
	App
	*view.Diagnosis
	ctx  context.Context
	site launch.Site
}

// Doctor checks that a task can run here, and with each harness that the project has. It is refused unless one can.
func (a App) Doctor(ctx context.Context) (*view.Diagnosis, error) {
	d := &doctor{App: a, Diagnosis: &view.Diagnosis{OK: true}, ctx: ctx}
	if d.checkGit() && d.checkStore() && d.checkPolicy() {
		d.checkHarnesses()
	}
	var err error
	if !d.OK {
		err = refused("", "a task cannot run until each fault is cured")
	}
	d.Error = view.FailureOf(err)
	return d.Diagnosis, err
}

func (d *doctor) checkGit() bool {
	version, fit, err := d.gitVersion(d.ctx)
	if err != nil {
		return d.Fault("git", "it cannot be run: "+err.Error(), installGit)
	} else if !fit {
		return d.Fault("git", version+" is too old", installGit)
	} else if _, err := d.git(d.ctx, "rev-parse", "--git-dir"); err != nil {
		return d.Fault("git", d.Dir+" is not in a repository that it can use", "run `git init`, or see what `git status` says")
	} else if _, err := d.git(d.ctx, "rev-parse", "-q", "--verify", "HEAD"); err != nil {
		return d.Fault("git", "the repository has no commit", "make a first one")
	}
	d.Fine("git", strings.TrimPrefix(version, "git "))
	d.checkCommitting()
	return true
}

func (d *doctor) checkCommitting() {
	if _, detached := d.git(d.ctx, "symbolic-ref", "-q", "HEAD"); detached != nil {
		d.Warning("git", "this checkout is on no branch, so a task needs into=BRANCH", "switch to the branch that tasks land on")
	}
	if _, absent := d.git(d.ctx, "show-ref", "-q", "--verify", "refs/heads/"+governed); absent == nil {
		d.Fault("git", "the branch "+governed+" leaves no room for those of tasks", "rename it: `git branch -m "+governed+" NAME`")
	}
	signs, _ := d.git(d.ctx, "config", "--type=bool", "commit.gpgSign") // it fails if that is not set
	if _, err := d.git(d.ctx, "var", "GIT_COMMITTER_IDENT"); err != nil {
		d.Fault("git", "it has no identity to commit with", "run `git config user.name NAME` and `git config user.email ADDRESS`")
	} else if signs != "true" {
		return
	} else if _, err := d.git(d.ctx, "commit-tree", "-S", "-m", "A trial", "HEAD^{tree}"); err != nil {
		d.Fault("git", "it is to sign commits, and cannot", "see what `git commit-tree -S -m trial HEAD^{tree}` says")
	}
}

func (d *doctor) checkStore() bool {
	place, err := d.place()
	var runs *view.Runs
	if err == nil {
		runs, err = d.Runs(true)
	}
	if err != nil {
		return d.failed("store", err, "restore it, or move its folder aside")
	}
	if err := volume.Check(place.State); err != nil {
		return d.Fault("store", err.Error(), "make that folder writable, on a local disk; or set MACHINE_STATE to one that is")
	}
	for _, id := range runs.Damaged {
		d.Warning("store", "run "+id+" is damaged", "restore the store, or remove the run with `machine prune "+id+"`")
	}
	return d.Fine("store", fmt.Sprintf("%s can be written and locked, and has %d runs", place.State, len(runs.Runs)))
}

func (d *doctor) failed(about string, err error, cure string) bool {
	return d.Fault(about, strings.Join(view.FailureOf(err).Lines(), "\n"), cure)
}

func (d *doctor) checkPolicy() bool {
	place, _ := d.place() // checkStore has found it
	sp, err := vet(place, governed)
	if err == nil {
		d.site, err = d.App.site(d.ctx)
	}
	if err != nil {
		return d.failed("policy", err, "mend it until `machine vet "+governed+"` passes")
	}
	usable := true
	for _, dir := range d.site.Folders {
		if err := volume.Writable(dir); err != nil {
			usable = d.Fault("folders", err.Error(), "make it writable, or set `worktrees` in the policy to a folder that is")
		} else {
			d.Fine("folders", dir+" can be written")
		}
	}
	if data.Text(data.Lookup(sp.Settings, "oracle")) == "" {
		d.Warning("policy", "it names no oracle, so each worker chooses its own suite", "run `machine init --policy`, or set `oracle` in it")
		return true
	} else if !usable {
		return true
	}
	const cure = "edit the policy until its setup and oracle work in a clean checkout of the last commit"
	switch t, err := policy.Try(d.ctx, sp.Settings, machine.Request{Dir: place.Root, StateDir: place.State, Progress: d.Progress}); {
	case err != nil:
		d.failed("policy", d.blameSandbox(err), cure)
	case !t.Fit():
		d.failed("policy", d.blameSandbox(fmt.Errorf("`%s` %s\n%s", t.Command, t.Ending, t.Output)), cure)
	case !t.OK:
		d.Warning("policy", fmt.Sprintf("%d of its tests fail on the last commit; tasks tolerate those", t.Tests.Failed), "mend them")
	default:
		d.Fine("policy", "in a clean checkout, `"+t.Command+"` "+t.Ending)
	}
	return true
}

func (d *doctor) checkHarnesses() {
	lib, err := d.library(d.site.Main)
	if err != nil {
		d.failed("agents", err, "run `machine vet`")
		return
	}
	some := false
	for _, h := range harness.All {
		_, installed := setup.Installed(h, lib.root)
		// Settings that cannot be parsed may well hold our hooks.
		if text, _ := os.ReadFile(filepath.Join(lib.root, h.Settings)); installed || strings.Contains(string(text), "machine hook") {
			some = true
			d.checkHarness(lib, h)
		}
	}
	if !some {
		d.Warning("agents", "none is set up, so nothing holds one to a run", "run `machine init --harness NAME`")
	} else if d.onPath("machine") == "" {
		d.Fault("agents", "their hooks call machine, which is not on PATH", "add its folder to PATH")
	}
}

func (d *doctor) checkHarness(lib *library, h harness.Harness) {
	before, again := len(d.Findings), "run `machine init --harness "+h.Name+"`"
	changes, err := planHarness(lib, h, SetUp{}, true)
	if err != nil {
		d.failed(h.Name, err, "mend that, then "+again)
		return
	}
	var skills []string
	for _, c := range changes {
		if c.Action == setup.Kept {
			d.Warning(h.Name, d.relative(c.Path)+" has been edited, and is no longer kept up to date", "delete it, then "+again)
		} else if filepath.Base(c.Path) == "SKILL.md" {
			skills = append(skills, filepath.Base(filepath.Dir(c.Path)))
		} else {
			d.Fault(h.Name, "hooks in "+d.relative(c.Path)+" are missing or out of date", again)
		}
	}
	if skills != nil {
		d.Warning(h.Name, "skills are missing or out of date: "+strings.Join(skills, ", "), again)
	}
	if _, err := d.git(d.ctx, "cat-file", "-e", "HEAD:"+h.Settings); err != nil {
		d.Warning(h.Name, h.Settings+" is not committed, so a worker in a worktree has no hooks", "commit it")
	}
	if d.onPath(h.Name) == "" {
		d.Warning(h.Name, "it is not on PATH, so its trust and sandbox were not checked", "install it, if you mean to use it")
		return
	}
	options, _ := setup.Installed(h, lib.root)
	d.site.MCP = options.MCP
	for _, lack := range launch.Lacks(h, d.site) {
		if lack.Optional {
			d.Warning(h.Name, lack.What, lack.Cure)
		} else {
			d.Fault(h.Name, lack.What, lack.Cure)
		}
	}
	if len(d.Findings) == before {
		command, _ := launch.Suited(h, d.site)
		d.Fine(h.Name, "its hooks, skills and trust are in order; start it with `"+command+"`")
	}
}
