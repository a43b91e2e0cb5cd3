package view

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/machine/machine/machine"
)

// Runs is a list of runs, and the ids of those that cannot be read.
type Runs struct {
	Runs    []Run     `json:"runs"`
	Damaged []string  `json:"damaged,omitempty"`
	All     bool      `json:"-"` // finished ones were asked for too
	Now     time.Time `json:"-"`
}

// A tray is a part of the inbox. They are in the order in which they need attention.
type tray int

const (
	forPerson tray = iota
	stuck
	working
	finished
)

var trayNames = [...]string{"Waiting for a person", "Stuck", "Working", "Finished"}

func (r Run) tray() tray {
	switch {
	case r.Phase == machine.Final:
		return finished
	case r.NeedsPerson():
		return forPerson
	case r.obstacle() != "":
		return stuck
	}
	return working
}

// obstacle says why a run will not move until someone steps it, or is "".
func (r Run) obstacle() string {
	step := "`machine step " + r.Run + "`"
	switch {
	case r.Away != "":
		return ""
	case r.Stranded != nil:
		return firstLine(r.Stranded.Message)
	case r.MovedFrom != "":
		return "the repository has moved; " + step + " brings the run here"
	case r.Phase == machine.Interrupted && !r.NeedsPerson():
		return OneLine(cmp.Or(r.Stopped, r.Refusal, "it was interrupted")) + "; " + step + " resumes"
	case r.Phase == machine.Awaiting && len(r.WaitingFor) == 0 && r.Refusal != "":
		return firstLine(r.Refusal) + "; " + step + " looks again"
	case len(r.report.Ended) > 0:
		return strings.Join(r.report.Ended, ", ") + " has ended; " + step + " goes on"
	}
	return ""
}

// Title is that of a run's summary, or else the start of what it asks.
func Title(s machine.Snapshot) string {
	var summary struct{ Title string }
	json.Unmarshal(s.View.Summary, &summary) // a title that is not text is none
	return firstLine(cmp.Or(summary.Title, s.View.Ask, s.View.Instruct))
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return OneLine(line)
}

// Text is an inbox. Those who have waited longest for a person, or been stuck longest, come first.
func (l Runs) Text() string {
	if len(l.Runs) == 0 && l.All {
		return "no runs"
	} else if len(l.Runs) == 0 {
		return "no unfinished runs"
	}
	runs := slices.Clone(l.Runs)
	slices.SortStableFunc(runs, func(a, b Run) int {
		if a.tray() != b.tray() || a.tray() >= working {
			return cmp.Compare(a.tray(), b.tray())
		}
		return a.report.Updated.Compare(b.report.Updated)
	})
	var rows [][]string
	for _, r := range runs {
		rows = append(rows, []string{r.Run, r.Lifecycle, r.State, age(l.Now.Sub(r.report.Updated)), Clip(Title(r.report.Snapshot), 80)})
	}
	var out lines
	for i, row := range strings.Split(Table(rows), "\n") {
		r := runs[i]
		if i == 0 || runs[i-1].tray() != r.tray() {
			out.add("%s", trayNames[r.tray()])
		}
		if out.add("  %s", row); r.tray() == stuck {
			out.add("    %s", r.obstacle())
		} else if isAway(r.report) {
			out.add("    handed to %s; `machine pull %s` takes it back", r.Away, r.Run)
		} else if len(r.WaitingFor) > 0 {
			out.add("    waiting for: %s", OneLine(strings.Join(r.WaitingFor, ", ")))
		}
	}
	return out.String()
}

func age(d time.Duration) string {
	switch {
	case d < time.Minute:
		return "now"
	case d < time.Hour:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh", d/time.Hour)
	}
	return fmt.Sprintf("%dd", d/(24*time.Hour))
}

// Warnings names the damaged runs.
func (l Runs) Warnings(bool) (text []string) {
	for _, id := range l.Damaged {
		text = append(text, "warning: run "+id+" is damaged: its snapshot cannot be read")
	}
	return text
}
