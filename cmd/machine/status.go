package main

import (
	"fmt"
	"text/tabwriter"

	"github.com/machine/machine/machine"
)

type statusCmd struct {
	ID  string `arg:"" optional:"" name:"run" help:"The run's id. Without one, list the unfinished runs."`
	All bool   `help:"List finished runs too."`
}

func (statusCmd) Help() string {
	return `Changes nothing, and answers even while the run is being stepped.

Example:

	machine status T1 --json`
}

func (c statusCmd) Run(a *app) error {
	r, err := a.runtime()
	if err != nil {
		return err
	}
	if c.ID != "" {
		return a.show(r.Status(c.ID))
	}
	reports, damaged, err := r.Runs(machine.Filter{Unfinished: !c.All})
	if err != nil {
		return err
	}
	for _, id := range damaged {
		a.warn("warning: run %s is damaged: its snapshot cannot be read", id)
	}
	if a.json {
		runs := make([]runJSON, len(reports))
		for i, report := range reports {
			runs[i] = toJSON(report, nil)
		}
		a.printJSON(struct {
			Runs    []runJSON `json:"runs"`
			Damaged []string  `json:"damaged,omitempty"`
		}{runs, damaged})
		return nil
	}
	if len(reports) == 0 {
		a.say("no %sruns", map[bool]string{false: "unfinished "}[c.All])
		return nil
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "RUN\tLIFECYCLE\tSTATE\tPHASE")
	for _, report := range reports {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", report.Run, report.Lifecycle, report.Node.State, report.Phase)
	}
	return table.Flush()
}
