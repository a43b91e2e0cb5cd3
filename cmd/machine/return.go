package main

import (
	"encoding/json"
	"fmt"

	"github.com/machine/machine/effects/returns"
)

type returnCmd struct {
	ID     string `arg:"" optional:"" name:"run" help:"The run's id."`
	Check  string `placeholder:"FILE" and:"check" help:"Check a block that someone else wrote; - is stdin."`
	Format string `placeholder:"LIFECYCLE" and:"check" help:"The lifecycle whose format the block must have."`
}

func (returnCmd) Help() string {
	return `A block that does not fit its format exits 2, naming each missing or forbidden field.

Example:

	machine return T1
	machine return --check reply.txt --format rune-execute`
}

func (c returnCmd) Run(a *app) error {
	if (c.ID == "") == (c.Check == "") {
		return invalid("give either a run, or --check FILE --format LIFECYCLE")
	}
	if c.Check != "" {
		return c.check(a)
	}
	r, err := a.runtime()
	if err != nil {
		return err
	}
	report, err := r.Status(c.ID)
	if report.Run == "" {
		return err
	}
	if report.View.Returns == nil {
		return a.show(report, refused("", "run %s has no return: only a final state that declares one does", c.ID))
	}
	sp, err := r.Pinned(report.Spec)
	if err != nil {
		return err
	}
	block, err := returns.Print(sp.Format, report.View.Returns)
	if err != nil {
		return err
	}
	if a.json {
		a.printJSON(struct {
			runJSON
			Block string `json:"block"`
		}{toJSON(report, nil), block})
		return nil
	}
	_, err = fmt.Fprint(a.stdout, block)
	return err
}

func (c returnCmd) check(a *app) error {
	text, err := a.readInput(c.Check)
	if err != nil {
		return err
	}
	sp, err := a.load(c.Format)
	if err != nil {
		return err
	}
	fields, tokens, err := returns.Check(sp, text)
	if err != nil {
		return err
	}
	if a.json {
		a.printJSON(struct {
			Returns json.RawMessage `json:"returns"`
			Tokens  int             `json:"tokens"`
		}{fields, tokens})
	} else {
		a.say("ok: a %s return of about %d tokens", sp.Name, tokens)
	}
	return nil
}
