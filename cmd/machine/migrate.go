package main

import (
	"fmt"
	"strings"

	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

type migrateCmd struct {
	ID     string `arg:"" name:"run" help:"The run's id."`
	To     string `placeholder:"LIFECYCLE" help:"A name or a path. Default: where the run's spec was read."`
	DryRun bool   `help:"Show what differs and whether the run fits, and change nothing."`
	authority
}

func (migrateCmd) Help() string {
	return `Shows what differs, and needs a person as approve does. It refuses if the run's state is gone, its input or vars do not fit, or its history breaks a rule.

Example:

	machine migrate T1 --dry-run
	machine migrate T1`
}

func (c migrateCmd) Run(a *app) error {
	r, err := a.runtime()
	if err != nil {
		return err
	}
	report, err := r.Status(c.ID)
	if report.Run == "" {
		return err
	}
	sp, err := c.target(a, report.Snapshot)
	if err != nil {
		return err
	}
	if sp.Source.Hash() == report.Spec {
		report.Says = []string{"the run already has this spec"}
		return a.show(report, nil)
	}
	m, err := r.TryMigrate(report.Snapshot, sp)
	subject := describeMigration(report, m)
	if c.DryRun && a.json {
		a.printJSON(struct {
			runJSON
			machine.Migration
		}{toJSON(report, err), m})
		return err
	} else if c.DryRun {
		a.say("%s", subject)
		return err
	}
	command := machine.Command{Run: c.ID, Input: machine.Input{Kind: machine.Migrate}, Seq: &report.Seq}
	if err == nil {
		err = c.authorize(a, &command, report, subject, len(sp.Approvers) > 0)
	}
	if err != nil {
		return a.show(report, err)
	}
	return a.show(r.Migrate(a.ctx, command, sp))
}

func (c migrateCmd) target(a *app, s machine.Snapshot) (*spec.Spec, error) {
	if c.To != "" {
		return a.load(c.To)
	}
	src, err := a.opened.Place.Current(s)
	if err != nil {
		return nil, &machine.Error{Code: machine.Invalid, Message: err.Error(), Hint: "if the spec has moved, name it with --to"}
	}
	return a.opened.Load(src)
}

// describeMigration puts the summary last, where a long diff cannot push it off the screen.
func describeMigration(r machine.Report, m machine.Migration) string {
	text := strings.TrimLeft(m.Diff+"\n"+heading(r), "\n")
	if len(m.Changes) > 0 {
		text += fmt.Sprintf("\nMigrating:\n%s", indent(strings.Join(m.Changes, "\n")))
	}
	return text
}
