package app

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/machine/machine/cmd/internal/harness"
	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/machine"
)

// An Authority is how a caller shows that a person stands behind a decision.
type Authority struct {
	Presence Presence  // or nil
	Key      string    // the file of an SSH key to sign with, or ""
	Prompts  io.Writer // for what a signer is told
	Seq      *int      // if set, where the person last saw the run
	Head     string    // if set, the hash of its journal there
}

// A Presence asks a person. Only this package can make one.
type Presence interface {
	// confirm returns nil only if the person says yes to a command, such as "approve T1".
	confirm(ctx context.Context, command, subject string) error
}

// authorize is the rule of who may decide. It gives the signer, if there is one.
// The runtime refuses a signature that is missing or of no use.
func (a App) authorize(ctx context.Context, d *Decision, by Authority) (machine.Signer, error) {
	if !d.ready {
		return nil, Invalid("this decision cannot be taken")
	}
	run := d.report
	command, subject := string(d.input.Kind)+" "+run.Run, d.Subject
	if err := a.checkShown(ctx, run, by); err != nil {
		return nil, err
	}
	// Whoever wrote a new spec chose its approvers, so their key alone is not enough.
	gainsApprovers := d.target != nil && len(d.target.Approvers) > 0
	if !run.Signed && (by.Key == "" || gainsApprovers) {
		if err := a.refuseAgents(command); err != nil {
			return nil, err
		} else if by.Presence == nil {
			return nil, refused(askPerson(command), "this needs a person")
		} else if err := by.Presence.confirm(ctx, command, subject); err != nil {
			return nil, err
		}
		subject = ""
	}
	if by.Key == "" {
		return nil, nil
	}
	prompts := cmp.Or(by.Prompts, io.Discard)
	return func(ctx context.Context, statement []byte) (string, error) {
		if subject != "" {
			fmt.Fprintf(prompts, "%s\n\nSigning to %s.\n", view.Printable(subject), command)
		}
		return machine.KeySigner(a.path(by.Key), prompts)(ctx, statement)
	}, a.refuseAgents(command + " --key FILE")
}

func (a App) refuseAgents(command string) error {
	sign := ""
	if a.Getenv("MACHINE_RUN") != "" {
		sign = "MACHINE_RUN"
	} else if around := harness.Around(a.Getenv); len(around) > 0 {
		sign = around[0].Sign(a.Getenv)
	} else {
		return nil
	}
	return refused(askPerson(command), "this needs a person, and %s shows that an agent or a worker is asking", sign)
}

func askPerson(command string) string {
	return "ask a person to run `machine " + command + "` in their own terminal"
}

// Terminal asks on the controlling terminal of this process.
var Terminal Presence = terminal{}

type terminal struct{}

func openTerminal(command string) (*os.File, error) {
	tty, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err != nil {
		return nil, refused(askPerson(command), "this needs a person, and there is no terminal")
	}
	return tty, nil
}

func (terminal) confirm(ctx context.Context, command, subject string) error {
	tty, err := openTerminal(command)
	if err != nil {
		return err
	}
	defer tty.Close()
	fmt.Fprintf(tty, "%s\n\nType yes to %s: ", view.Printable(subject), command)
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(tty).ReadString('\n') // no answer is not yes
		answer <- line
	}()
	select {
	case line := <-answer:
		if strings.EqualFold(strings.TrimSpace(line), "yes") {
			return nil
		}
	case <-ctx.Done():
		fmt.Fprintln(tty)
	}
	return refused("", "the answer was not yes, so nothing has changed")
}
