package main

import (
	"github.com/machine/machine/spec"
	"github.com/machine/machine/spec/diagram"
)

type graphCmd struct {
	Lifecycle string `arg:"" optional:"" help:"A name in .machine/, a built-in, or a path. With --run it may be left out."`
	Format    string `enum:"mermaid,dot" default:"mermaid" help:"The language to write: mermaid or dot."`
	All       bool   `help:"Show every automatic state, and moves that lead back to where they began."`
	ID        string `name:"run" placeholder:"RUN" help:"Draw the spec that this run keeps, and mark the path it took."`
}

func (graphCmd) Help() string {
	return `Shows the places where a run pauses or ends; most automatic states fold into the arrows.

Example:

	machine graph task --format dot | dot -Tsvg >task.svg`
}

func (c graphCmd) Run(a *app) (err error) {
	var sp *spec.Spec
	opts := diagram.Options{All: c.All}
	switch {
	case c.ID != "":
		sp, opts.Path, err = c.path(a)
	case c.Lifecycle != "":
		sp, err = a.load(c.Lifecycle)
	default:
		err = invalid("name a lifecycle, or a run with --run")
	}
	if err != nil {
		return err
	}
	d := diagram.New(&sp.Graph, opts)
	text := d.Mermaid()
	if c.Format == "dot" {
		text = d.DOT()
	}
	if a.json {
		a.printJSON(struct {
			Lifecycle string `json:"lifecycle"`
			Format    string `json:"format"`
			Diagram   string `json:"diagram"`
		}{sp.Name, c.Format, text})
	} else {
		a.say("%s", text)
	}
	return nil
}

// path gives the run's spec and its moves.
func (c graphCmd) path(a *app) (*spec.Spec, []spec.Edge, error) {
	r, err := a.runtime()
	if err != nil {
		return nil, nil, err
	}
	report, err := r.Status(c.ID)
	if err != nil {
		return nil, nil, err
	}
	if c.Lifecycle != "" && c.Lifecycle != report.Lifecycle {
		if named, err := a.load(c.Lifecycle); err != nil {
			return nil, nil, err
		} else if named.Name != report.Lifecycle {
			return nil, nil, invalid("run %s follows %s, not %s", c.ID, report.Lifecycle, named.Name)
		}
	}
	sp, err := r.Pinned(report.Spec)
	if err != nil {
		return nil, nil, err
	}
	entries, err := r.Entries(c.ID)
	path := []spec.Edge{{To: sp.Entry(sp.Initial)}}
	for _, e := range entries {
		for _, m := range e.Moves {
			path = append(path, spec.Edge{ID: m.Branch, From: m.From, To: m.To, Stays: m.Stays})
		}
	}
	return sp, path, err
}
