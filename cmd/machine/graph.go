package main

import "github.com/machine/machine/cmd/internal/app"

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

func (cmd graphCmd) Run(c *console) error {
	return c.show(c.Graph(app.Drawing{Lifecycle: cmd.Lifecycle, Run: cmd.ID, Format: cmd.Format, All: cmd.All}))
}
