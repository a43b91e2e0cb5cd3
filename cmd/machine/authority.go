package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec/data"
)

// An authority is how a command shows that a person stands behind it.
type authority struct {
	Key string `placeholder:"FILE" help:"Sign as an approver: an SSH private key, or the .pub of one in ssh-agent."`
	Seq *int   `placeholder:"N" help:"Decide only if the run is still at this seq."`
}

// authorize asks a person about subject, or has c signed. The runtime refuses
// a signature that is missing or of no use. With gainsApprovers, c brings a run its first approvers.
func (p authority) authorize(a *app, c *machine.Command, r machine.Report, subject string, gainsApprovers bool) error {
	command := string(c.Input.Kind) + " " + c.Run
	if p.Seq != nil && *p.Seq != r.Seq {
		return &machine.Error{Code: machine.Stale, Message: fmt.Sprintf("run %s has moved: it is at seq %d, not %d", c.Run, r.Seq, *p.Seq)}
	}
	// Whoever wrote the new spec chose its approvers, so their key alone is not enough.
	if !r.Signed && (p.Key == "" || gainsApprovers) {
		if err := a.confirm(command, subject); err != nil {
			return err
		}
		subject = ""
	}
	if p.Key == "" {
		return nil
	}
	c.Sign = func(ctx context.Context, statement []byte) (string, error) {
		if subject != "" {
			fmt.Fprintf(a.stderr, "%s\n\nSigning to %s.\n", printable(subject), command)
		}
		return machine.KeySigner(p.Key, a.stderr)(ctx, statement)
	}
	return refuseAgents(askPerson(command + " --key FILE"))
}

// describeBound shows the parts of a gate's bound result that an approval is tied to.
func describeBound(r *machine.Runtime, s machine.Snapshot) (text string) {
	sp, err := r.Pinned(s.Spec)
	bound, _ := data.Parse(s.Bound) // a gate with no bind has none
	if err != nil || len(bound) == 0 {
		return ""
	}
	for _, field := range sp.State(s.Node.State).Gate.Bind.Fields {
		if value := string(bound.Get(field)); !slices.Contains([]string{"", `""`, "{}"}, value) {
			text += fmt.Sprintf("\nBound to %s %s", field, oneLine(value))
		}
	}
	return text
}
