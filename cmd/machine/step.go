package main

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

func (cmd stepCmd) Run(c *console) error {
	data, err := cmd.read(c)
	if err != nil {
		return err
	}
	return c.show(c.Step(c.ctx, cmd.ID, cmd.Event, data, cmd.Seq))
}
