package main

type pushCmd struct {
	ID    string   `arg:"" optional:"" name:"run" help:"The run's id. In its worktree, it can be left out."`
	Trust []string `sep:"none" placeholder:"REF" help:"A further commit whose spec the run may have, besides the remote's default branch."`
}

func (pushCmd) Help() string {
	return `Puts the journal, the evidence, the branch and the uncommitted files on the remote as one ref, and releases the run: it takes no step here until it is pulled again. Ignored files stay behind. It never overwrites what someone else has pushed.

Example:

	machine push T1`
}

func (cmd pushCmd) Run(c *console) error {
	run, _, err := c.Address(given(nil, cmd.ID), false)
	if err != nil {
		return err
	}
	return c.show(c.Push(c.ctx, run, cmd.Trust))
}
