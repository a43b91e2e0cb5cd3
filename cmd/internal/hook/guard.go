package hook

import (
	"cmp"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/machine/machine/cmd/internal/harness"
	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/effects/glob"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

// A guard judges a tool call by the runs of one store. Its methods return an objection, or "".
type guard struct {
	*hook
	*repo
}

func (g guard) objection() string {
	if len(g.runs) == 0 {
		return ""
	}
	switch g.use {
	case harness.Writes, harness.Patches:
		return eachPath(g.files(), g.write)
	case harness.Reads:
		return eachPath(g.files(), g.read)
	case harness.Asks:
		return g.question()
	}
	return g.shell()
}

// eachPath gives the first objection to any place that one of paths may lead to.
func eachPath(paths []string, judge func(string) string) string {
	for _, path := range paths {
		for _, destination := range destinations(path) {
			if why := judge(destination); why != "" {
				return why
			}
		}
	}
	return ""
}

func (g guard) first(is func(*run) bool) *run { return first(g.runs, is) }

func first(runs []*run, is func(*run) bool) *run {
	if i := slices.IndexFunc(runs, is); i >= 0 {
		return runs[i]
	}
	return nil
}

func (g guard) write(path string) string {
	if why := g.protected(path); why != "" {
		return why
	}
	holders := g.holders(path)
	permitted := func(r *run) bool { return r.permits(path) }
	if i := slices.IndexFunc(holders, permitted); i >= 0 && holders[i].own {
		return ""
	}
	if g.checkoutOf(path) == g.Place.Root {
		if r := g.first(func(r *run) bool { return r.own && (r.confines() || r.Work != nil) && r.inWorktree() }); r != nil {
			way := "Its changes belong in " + r.dir()
			if twin := filepath.Join(r.dir(), below(g.Place.Root, path)); r.permits(twin) {
				way = "Write " + twin + " instead"
			}
			return fmt.Sprintf("%s is in the main checkout, and you work on run %s in a worktree. %s. %s", path, r.Run, way, r.moves())
		}
	}
	if len(holders) == 0 || slices.ContainsFunc(holders, permitted) {
		return ""
	}
	r := holders[0]
	name := below(r.dir(), path)
	switch {
	case r.View.Scope == nil:
		return fmt.Sprintf("%s, and a change to %s would make the approval stale. %s", r.standing(), name, r.moves())
	case len(r.View.Scope.Write) == 0:
		return fmt.Sprintf("%s, where no file may change, so %s may not. %s", r.standing(), name, r.moves())
	case g.isNoWork(r, path):
		return ""
	}
	return fmt.Sprintf("%s, and %s is outside its scope. Write only to: %s. %s",
		r.standing(), name, view.Clip(strings.Join(r.View.Scope.Write, ", "), 1000), r.moves())
}

// isNoWork reports whether git ignores path, which is then no part of the run's work.
// A pattern may also cover what steers git or the agent, or the whole of the scope, and those stay closed.
func (g guard) isNoWork(r *run, path string) bool {
	top := g.checkoutOf(path)
	first, _, _ := strings.Cut(below(top, path), "/")
	steers := func(h harness.Harness) bool { return strings.HasPrefix(h.Settings, first+"/") || h.Servers == first }
	if top == "" || first == ".git" || slices.ContainsFunc(harness.All, steers) {
		return false
	}
	return g.ignores(top, path) && (r.dir() == top || !g.ignores(top, r.dir()))
}

// ignores reports whether git ignores any of some paths in the checkout at top.
func (k *hook) ignores(top string, paths ...string) bool {
	return exec.CommandContext(k.ctx, "git", append([]string{"-C", top, "check-ignore", "--"}, paths...)...).Run() == nil
}

// confines reports whether the run has a scope, or waits for an approval of the files as they are.
func (r *run) confines() bool {
	return r.View.Scope != nil || r.Phase == machine.AtGate && r.Bound != nil
}

// permits is asked only about a path in the run's folder.
func (r *run) permits(path string) bool {
	return r.View.Scope != nil && glob.Covers(r.View.Scope.Write, below(r.dir(), path))
}

// holders lists the runs that have a say over path. A worktree's run binds everyone. The main
// checkout is shared, so a run there binds its owner alone, or everyone while it has none.
// Where the conversation's own runs have a say, no other's counts.
func (g guard) holders(path string) []*run {
	var own, others []*run
	top := g.checkoutOf(path)
	for _, r := range g.runs {
		if !r.confines() || !machine.Within(r.dir(), path) || g.checkoutOf(r.dir()) != top {
			continue
		}
		if r.own {
			own = append(own, r)
		} else if r.Owner == "" || top != g.Place.Root {
			others = append(others, r)
		}
	}
	if own != nil {
		return own
	}
	return others
}

// protected objects to changes in the store, and in the specs while the conversation has a run.
func (g guard) protected(path string) string {
	own := g.first(func(r *run) bool { return r.own })
	if machine.Within(physical(g.Place.State), path) {
		r := cmp.Or(own, g.runs[0])
		return fmt.Sprintf("%s is in the store of runs, which only machine commands may change. %s. %s", path, r.standing(), r.moves())
	}
	if own == nil {
		return ""
	}
	isSpec := func(top string) bool {
		return top != "" && machine.Within(physical(filepath.Join(top, spec.Folder)), path)
	}
	if !isSpec(g.Place.Root) && (!isSpec(g.checkoutOf(path)) || slices.ContainsFunc(g.holders(path), func(r *run) bool { return r.isAboutSpecs() })) {
		return ""
	}
	return fmt.Sprintf("%s is part of the lifecycles, which may not change while you have a run. Finish it first, or ask a person for the change. %s. %s",
		path, own.standing(), own.moves())
}

// isAboutSpecs reports whether the scope names the specs' folder outright, as "**" does not.
func (r *run) isAboutSpecs() bool {
	return r.View.Scope != nil && slices.ContainsFunc(r.View.Scope.Write, func(glob string) bool { return machine.Within(spec.Folder, filepath.Clean(glob)) })
}

func (g guard) read(path string) string {
	holders := g.holders(path)
	for _, r := range g.runs {
		if r.View.Scope == nil || len(r.View.Scope.NoRead) == 0 {
			continue
		}
		dir := r.dir()
		if !slices.Contains(holders, r) {
			// The main checkout has the same files. An agent that works in the worktree may not read them there.
			if dir = g.Place.Root; !r.own || !machine.Within(r.dir(), physical(g.Dir)) || g.checkoutOf(path) != dir {
				continue
			}
		}
		if name := below(dir, path); glob.Covers(r.View.Scope.NoRead, name) {
			return fmt.Sprintf("%s, and forbids reading %s. Work without it, or say that the task needs it. %s", r.standing(), name, r.moves())
		}
	}
	return ""
}

func (g guard) question() string {
	if r := g.first(func(r *run) bool { return r.View.Hooks.NoQuestions && g.isHeldBy(r) }); r != nil {
		return fmt.Sprintf("%s, and takes no questions to the user there. Settle a mechanical one yourself. If only a person can answer, step to where the run lets you stop. %s",
			r.standing(), r.moves())
	}
	return ""
}
