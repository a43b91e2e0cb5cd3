package app

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

// Address says which run a command is about, and gives the words that follow its id.
// In a run's checkout the id can be left out. The first word is then data or, if events is set, an event.
func (a App) Address(words []string, events bool) (run string, rest []string, err error) {
	isName := func(i int) bool { return i < len(words) && !strings.Contains(words[i], "=") }
	first := ""
	if isName(0) {
		if first = words[0]; !events || isName(1) {
			return first, words[1:], nil
		}
	}
	rest = words
	run, err = withRuntime(a, func(r *machine.Runtime) (string, error) {
		var here []machine.Report
		if _, absent := r.Status(first); absent != nil && machine.CodeOf(absent) == machine.Invalid {
			if here, err = a.runsHere(r); err != nil {
				return "", err
			}
		}
		if isName(0) && len(here) == 0 {
			rest = words[1:]
			return first, nil
		}
		return only(r, here, first)
	})
	return run, rest, err
}

// only gives the one run here, whose lifecycle must know the event, if there is one.
func only(r *machine.Runtime, here []machine.Report, event string) (string, error) {
	var ids, events []string
	for _, report := range here {
		sp, err := r.Pinned(report.Spec)
		if err != nil {
			return "", err
		}
		for _, b := range sp.Blocks() {
			events = append(events, b.Event)
		}
		ids = append(ids, report.Run)
	}
	fault := &machine.Error{Code: machine.Invalid}
	switch {
	case len(ids) == 0:
		fault.Message, fault.Hint = "name a run; no unfinished one works in this checkout", "`machine status` lists them"
	case event != "" && !slices.Contains(events, event):
		fault.Message = "\"" + event + "\" is neither a run nor an event of " + strings.Join(ids, " or ")
		fault.Hint = spec.Suggest(event, append(events, ids...))
	case len(ids) > 1:
		fault.Message = "name a run; several work in this checkout: " + strings.Join(ids, ", ")
	default:
		return ids[0], nil
	}
	return "", fault
}

// runsHere lists the unfinished runs that work in the caller's folder, or the nearest one above it in its checkout.
// A parent gives way to its child.
func (a App) runsHere(r *machine.Runtime) (here []machine.Report, err error) {
	all, _, err := r.Runs(machine.Filter{Unfinished: true})
	byDir := map[string][]machine.Report{}
	for _, report := range all {
		if dir, gone := filepath.EvalSymlinks(checkoutOf(report)); gone == nil {
			byDir[dir] = append(byDir[dir], report)
		}
	}
	for dir := a.Dir; here == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		here = byDir[dir]
		if _, absent := os.Lstat(filepath.Join(dir, ".git")); absent == nil {
			break
		}
	}
	return slices.DeleteFunc(slices.Clone(here), func(parent machine.Report) bool {
		return slices.ContainsFunc(here, func(child machine.Report) bool { return child.Parent == parent.Run })
	}), err
}

// checkoutOf is the folder that a run last told a worker to work in, or "".
func checkoutOf(report machine.Report) string {
	if report.Checkout == "" {
		return ""
	}
	return machine.Request{Dir: report.Dir}.Path(report.Checkout)
}
