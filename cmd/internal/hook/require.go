package hook

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/machine/machine/cmd/internal/harness"
	"github.com/machine/machine/cmd/internal/hook/shell"
	"github.com/machine/machine/machine"
)

// startLine is the command that starts a run, if the project requires one for every change.
func (k *hook) startLine() string { return k.app.Getenv(harness.Require) }

func (k *hook) howToStart() string {
	return "Start one with `" + k.startLine() + "`, and work where it says."
}

// The git commands that put work on a branch other than the checkout's own; those that change a
// checkout or its branch; and those among the last that only bring it up to date.
var (
	delivers = []string{"git push !-n|--dry-run", "git update-ref", "git branch -f|--force|-M !-d|-D|--delete", "git fetch . *:*"}
	changes  = []string{
		"git commit|merge|cherry-pick|revert|rebase|am|apply|restore !--dry-run|--check|--stat|--abort", "git rm|mv|clean !-n|--dry-run",
		"git pull .", "git reset --hard|--merge|--keep", "git stash pop|apply", "git checkout .", "git checkout -f|--force|-p|--patch",
	}
	updates = []string{"git merge --ff-only origin/*|upstream/*|@{u*", "git restore --staged !--worktree|-W"}
)

func takesFiles(c shell.Command) bool {
	return c.Is("git checkout", nil) && slices.Contains(c.Args, "--")
}

func isAny(c shell.Command, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return c.Is(pattern+" !-h|--help", nil) })
}

// A requirement judges a tool call in a project where every change needs a run.
type requirement struct {
	*hook
	checkouts
	runs []*run
}

// outsideRun objects to an edit, a commit or a push that no run covers.
func (k *hook) outsideRun() string {
	if k.startLine() == "" || k.use != harness.Writes && k.use != harness.Patches && k.use != harness.Runs {
		return ""
	}
	q, found := k.requirement()
	if !found {
		return ""
	}
	why := eachPath(k.files(), q.edit)
	for _, c := range k.commands {
		why = cmp.Or(why, q.command(c))
	}
	return why
}

// requirement finds the project. Its store has mostly been opened, but need not exist.
func (k *hook) requirement() (q requirement, found bool) {
	dir := k.project()
	for _, r := range k.repos {
		if r.Place.Root == dir {
			return requirement{k, r.checkouts, r.runs}, true
		}
	}
	place, err := machine.Locate(dir, "")
	if err != nil || place.Root == "" {
		return q, false
	} else if _, err := os.Lstat(filepath.Join(place.Root, k.harness.Settings)); err != nil && place.Root != place.Dir {
		return q, false // the agent has gone to another project
	}
	runs := slices.DeleteFunc(k.unfinished(), func(r *run) bool { return r.repo.Place.Root != place.Root })
	return requirement{k, newCheckouts(place.Root), runs}, true
}

func (q requirement) command(c shell.Command) string {
	if strings.Contains(c.Dir, shell.Unknown) && q.own() == nil {
		c.Dir = q.Dir
	}
	dir, files := physical(c.Place()), filesOf(c)
	if strings.Contains(dir, shell.Unknown) && q.own() == nil {
		dir = physical(q.Dir)
	}
	switch {
	case c.Is("machine init --remove|--no-require", nil) && q.checkoutOf(dir) != "":
		return "Only a person may turn machine off for this project. " + q.way()
	case isAny(c, delivers) && !q.isFree() && q.holds(dir):
		return fmt.Sprintf("`%s` would move a branch past the gate. In this project only a run does that, once a person has approved it. %s", quote(c), q.way())
	case (files.edits || isAny(c, changes) && !isAny(c, updates) || takesFiles(c)) && !q.isCovered(dir) && q.holds(dir):
		return fmt.Sprintf("`%s` would change %s outside a run, and this project requires one. %s", quote(c), q.checkoutOf(dir), q.way())
	}
	for _, path := range files.changed {
		if names := expand(path); names != nil {
			files.patched = append(files.patched, names...)
		} else {
			files.patched = append(files.patched, path)
		}
	}
	return eachPath(files.patched, q.edit)
}

func (q requirement) edit(path string) string {
	if q.isCovered(path) || !q.holds(path) {
		return ""
	}
	return fmt.Sprintf("%s may not change outside a run, since this project requires one. %s", path, q.way())
}

// holds reports whether path is the project's: in one of its checkouts, and not ignored.
func (q requirement) holds(path string) bool {
	top := q.checkoutOf(path)
	if top == "" || path == top {
		return top != ""
	}
	names := []string{path}
	if _, absent := os.Lstat(path); absent != nil { // it may be an ignored folder that has yet to be made
		names = append(names, path+"/")
	}
	return !q.ignores(top, names...)
}

// isCovered reports whether a run has the say over path.
func (q requirement) isCovered(path string) bool {
	return q.isFree() || slices.ContainsFunc(q.runs, func(r *run) bool {
		return machine.Within(r.dir(), path) && q.checkoutOf(r.dir()) == q.checkoutOf(path) && (r.own || r.inWorktree())
	})
}

// isFree reports whether the conversation is at work on a run that confines it to no folder.
func (q requirement) isFree() bool {
	return slices.ContainsFunc(q.runs, func(r *run) bool { return r.own && r.Phase == machine.Waiting && r.View.Scope == nil })
}

func (q requirement) own() *run { return first(q.runs, func(r *run) bool { return r.own }) }

func (q requirement) way() string {
	r := q.own()
	if r == nil {
		return q.howToStart()
	}
	where := "."
	if r.dir() != "" {
		where = ", and works in " + r.dir() + "."
	}
	return fmt.Sprintf("%s%s %s Other work needs a run of its own: `%s`.", r.standing(), where, r.moves(), q.startLine())
}
