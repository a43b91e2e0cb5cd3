package hook

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/machine/machine/cmd/internal/hook/shell"
	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec/data"
)

// shell catches what a line says plainly. What programs write is judged by the diff at the next step.
func (g guard) shell() string {
	for _, c := range g.commands {
		if why := cmp.Or(g.decision(c), g.reserved(c), g.destructive(c), g.shellFiles(c)); why != "" {
			return why
		}
	}
	for _, c := range g.commands {
		g.noteStepper(c)
	}
	return ""
}

// named finds the run that is the first of a machine command's operands to name one.
func (g guard) named(operands []string) *run {
	for _, id := range operands {
		if r := g.first(func(r *run) bool { return r.Run == id }); r != nil {
			return r
		}
	}
	return nil
}

func (g guard) decision(c shell.Command) string {
	if c.Is("machine migrate !-h|--help|--dry-run", nil) {
		return "Only a person may migrate a run. Ask one to run this in their own terminal; with --dry-run you may see what would change."
	}
	if c.Is("machine ui !-h|--help|--read-only", nil) {
		return "Only a person may open the review page, where gates are decided. Ask one to run this in their own terminal; with --read-only you may look."
	}
	if !c.Is("machine approve|reject !-h|--help", nil) {
		return ""
	}
	const rule = "Only a person may approve or reject."
	if r := g.named(c.After("approve|reject")); r != nil {
		return fmt.Sprintf("%s %s. %s", rule, r.standing(), r.moves())
	}
	return rule + " Ask one to run this in their own terminal; `machine status` lists the runs."
}

// noteStepper keeps what only hooks are told: which subagent steps a run and, with some harnesses, which conversation.
func (g guard) noteStepper(c shell.Command) {
	if c.Name != "machine" || g.Session == "" {
		return
	}
	r := g.named(c.After("step"))
	if r == nil && c.Is("machine step", nil) { // the id is left out
		dir := physical(c.Dir)
		r = g.first(func(r *run) bool {
			return r.Phase != machine.Awaiting && machine.Within(r.dir(), dir) && g.checkoutOf(r.dir()) == g.checkoutOf(dir)
		})
	}
	if r == nil {
		return
	}
	g.noteWorker(r)
	if r.Snapshot.Owner == "" {
		if err := r.amend(func(n *note) { n.Stepper = g.Session }); err != nil {
			g.warn(err)
		}
	}
}

func quote(c shell.Command) string {
	return view.Clip(strings.ReplaceAll(strings.Join(append([]string{c.Name}, c.Args...), " "), shell.Unknown, "$…"), 200)
}

// reserved holds for any agent in the repository, since a new conversation owns no run yet.
func (g guard) reserved(c shell.Command) string {
	r := g.first(func(r *run) bool {
		return slices.ContainsFunc(r.View.Hooks.Reserved, func(pattern string) bool { return c.Is(pattern, func(string) bool { return true }) })
	})
	if r == nil {
		return ""
	}
	return fmt.Sprintf("Only a person may run `%s`; ask one to. %s. %s", quote(c), r.standing(), r.moves())
}

func (g guard) destructive(c shell.Command) string {
	precious := func(operand string) bool { return !g.isScratch(c.Path(operand)) }
	for _, r := range g.runs {
		i := slices.IndexFunc(r.View.Hooks.Destructive, func(pattern string) bool { return c.Is(pattern, precious) })
		if i < 0 || !r.own && !(r.inWorktree() && machine.Within(r.dir(), physical(c.Dir))) {
			continue
		}
		line := quote(c)
		why := fmt.Sprintf("`%s` is destructive, and lifecycle %s forbids it. Find a way that loses nothing, or ask a person to run it.", line, r.Lifecycle)
		if slices.Contains(strings.Fields(r.View.Hooks.Destructive[i]), "PATH") {
			why += " A path in the temporary folder is fine, if you spell it out."
		}
		g.tell(r, "`"+line+"` was denied as destructive")
		return fmt.Sprintf("%s %s. %s", why, r.standing(), r.moves())
	}
	return ""
}

// tell sends an owner's run the event that its spec names for a destructive command.
func (g guard) tell(r *run, why string) {
	i := slices.IndexFunc(r.Offers, func(o machine.Offer) bool { return o.Event == r.View.Hooks.OnDestructive })
	if i < 0 || !r.own {
		return
	}
	in := machine.Input{Kind: machine.Event, Event: r.Offers[i].Event}
	if slices.Contains(slices.Concat(r.Offers[i].Required, r.Offers[i].Optional), "why") {
		in.Data = data.Object{}.With("why", data.String(why)).JSON()
	}
	g.stepped = true
	report, err := g.Send(g.ctx, r.Run, in)
	if err != nil {
		g.warnings = append(g.warnings, fmt.Sprintf("the hook could not step %s %s: %v", r.Run, in.Event, err))
	}
	if report.Run != "" {
		r.Report = report
	}
}

// isScratch reports whether all that a path or glob names is temporary, and none of the project's.
func (g guard) isScratch(path string) bool {
	if strings.Contains(path, shell.Unknown) || strings.Contains(path, "{") {
		return false
	}
	project := []string{g.Place.Root, physical(g.Place.State)}
	for _, r := range g.runs {
		project = append(project, r.dir())
	}
	for _, name := range append(expand(path), path) {
		name = physical(name)
		temporary := func(dir string) bool { dir = physical(dir); return name != dir && machine.Within(dir, name) }
		overlaps := func(dir string) bool { return machine.Within(dir, name) || machine.Within(name, dir) }
		if !slices.ContainsFunc([]string{cmp.Or(g.app.Getenv("TMPDIR"), "/tmp"), "/tmp", "/var/tmp"}, temporary) || slices.ContainsFunc(project, overlaps) || g.checkoutOf(name) != "" {
			return false
		}
	}
	return true
}

// expand lists the files that a path or glob names, of those that exist.
func expand(path string) []string {
	if _, err := os.Lstat(path); err == nil {
		return []string{path}
	}
	names, _ := filepath.Glob(path) // a bad pattern names nothing
	return names
}

// shellFiles judges the files that a command names.
func (g guard) shellFiles(c shell.Command) string {
	files := filesOf(c)
	return cmp.Or(eachPath(files.patched, g.write), eachPath(files.changed, g.protected), eachPath(files.read, g.read))
}
