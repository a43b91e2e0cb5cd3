package hook

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/machine"
)

const (
	// maxBriefing is in bytes, and keeps a reminder well within every harness's room for context.
	maxBriefing = 1900
	maxBriefed  = 4
)

// briefing says where the conversation's runs stand, and the one whose worktree it is in.
func (k *hook) briefing() string {
	here := physical(k.Dir)
	runs := slices.DeleteFunc(k.unfinished(), func(r *run) bool { return !r.own && !(machine.Within(r.dir(), here) && r.inWorktree()) })
	if len(runs) == 0 && k.startLine() != "" {
		return "In this project, edits, commits and pushes need a run of machine. Reading is free. " + k.howToStart()
	} else if len(runs) == 0 {
		return ""
	}
	return describe("machine holds the state of your work. `machine status RUN` shows all of it.", runs)
}

// describe gives each run an equal share of the room. Instructions are the first to be cut.
func describe(lead string, runs []*run) string {
	var tail string
	if n := len(runs) - maxBriefed; n > 0 {
		runs, tail = runs[:maxBriefed], fmt.Sprintf("\n\nThere are %d more: `machine status` lists them.", n)
	}
	share := (maxBriefing-len(lead)-len(tail))/len(runs) - len("\n\n")
	for _, r := range runs {
		text := r.standing() + "."
		if r.inWorktree() {
			text += "\nWorktree: " + r.dir()
		}
		if remains := r.View.Hooks.Remains; remains != "" {
			text += "\n" + view.Clip(remains, share/4)
		}
		text = view.Clip(text+"\n"+r.moves(), share)
		detail := cmp.Or(r.View.Instruct, r.View.Ask)
		if view.PointsElsewhere(r.Report) {
			detail = view.Displaced(r.Report)
		}
		if r.Refusal != "" {
			detail += "\nLast refusal: " + r.Refusal
		}
		if room := share - len(text) - 1; detail != "" && room > 40 {
			text += "\n" + view.Clip(strings.TrimSpace(detail), room)
		}
		lead += "\n\n" + text
	}
	return lead + tail
}
