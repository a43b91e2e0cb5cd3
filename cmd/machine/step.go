package main

import (
	"strings"

	"github.com/machine/machine/machine"
)

type stepCmd struct {
	ID    string `arg:"" name:"run" help:"The run's id."`
	Event string `arg:"" optional:"" help:"The event. Without one, resume an interrupted or awaiting run."`
	payload
	Seq *int `placeholder:"N" help:"Step only if the run is still at this seq."`
}

func (stepCmd) Help() string {
	return `Exits 3 if the lifecycle refuses, and says why.

Example:

	machine step T1 red expect='want 2 rows'`
}

func (c stepCmd) Run(a *app) error {
	data, err := c.read(a)
	if err != nil {
		return err
	}
	if strings.Contains(c.Event, "=") || c.Event == "" && data != nil {
		return invalid("data needs an event in front of it: machine step RUN EVENT key=value")
	}
	r, err := a.runtime()
	if err != nil {
		return err
	}
	in := machine.Input{Kind: machine.Event, Event: c.Event, Data: data}
	if c.Event == "" {
		in.Kind = machine.Resume
	}
	return a.show(r.Send(a.ctx, machine.Command{Run: c.ID, Input: in, Seq: c.Seq}))
}
