package view

import (
	"slices"

	"github.com/machine/machine/spec"
	"github.com/machine/machine/testscript"
)

// A Vet lists the lifecycles that are sound, and what is wrong with the others.
type Vet struct {
	Lifecycles []Vetted `json:"lifecycles"`
	Error      *Failure `json:"error,omitempty"`
}

// A Vetted lifecycle has passed.
type Vetted struct {
	Lifecycle string      `json:"lifecycle"`
	States    int         `json:"states"`
	Rules     []spec.Rule `json:"rules"`
	Warnings  spec.Errors `json:"warnings,omitempty"`
}

// Text lists the rules that were proved.
func (v Vet) Text() string {
	var out lines
	for _, l := range v.Lifecycles {
		out.add("%s: ok, %d states", l.Lifecycle, l.States)
		for _, r := range l.Rules {
			out.add("  proved %s: %s", r.Name, r)
		}
	}
	return out.String()
}

// Warnings gives what is doubtful.
func (v Vet) Warnings(bool) (text []string) {
	for _, l := range v.Lifecycles {
		text = append(text, faultLines(l.Warnings, "warning: ")...)
	}
	return text
}

// A Graph is a diagram of a lifecycle.
type Graph struct {
	Lifecycle string `json:"lifecycle"`
	Format    string `json:"format"`
	Diagram   string `json:"diagram"`
}

// Text is the diagram.
func (g Graph) Text() string { return g.Diagram }

// Files have been written for the user to edit.
type Files struct {
	Files []string `json:"files"`
	Next  string   `json:"-"`
}

// Text ends with what to do next.
func (f Files) Text() string {
	var out lines
	for _, path := range f.Files {
		out.add("wrote %s", path)
	}
	out.add("next: %s", f.Next)
	return out.String()
}

// Tests is how some scenarios went.
type Tests struct {
	Scenarios []testscript.Result   `json:"scenarios"`
	Coverage  []testscript.Coverage `json:"coverage,omitempty"`
	Error     *Failure              `json:"error,omitempty"`
}

// Text is the coverage. Each [Scenario] is shown as it ends.
func (t Tests) Text() string {
	var out lines
	for _, c := range t.Coverage {
		out.add("%s: %d of %d branches taken", c.Lifecycle, c.Branches-len(c.Untaken), c.Branches)
		if len(c.Untaken) == c.Branches && slices.Contains(spec.Builtins(), c.Lifecycle) {
			continue // a policy that no scenario is about
		}
		for _, p := range c.Untaken {
			out.add("  never taken: %s (%s)", p.Branch, p.Pos)
		}
	}
	return out.String()
}

// Scenario is the text of one result. The log of one that passed is shown only if it is asked for.
func Scenario(r testscript.Result, withLog bool) string {
	switch {
	case r.Failed:
		return "FAIL " + r.File + "\n" + indent(r.Log)
	case r.Skipped:
		return "skip " + r.File + "\n" + indent(r.Log)
	case withLog:
		return "ok   " + r.File + "\n" + indent(r.Log)
	}
	return "ok   " + r.File
}
