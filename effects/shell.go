package effects

import (
	"context"
	"io"
	"os"
	"strings"
	"time"

	"github.com/machine/machine/effects/internal/proc"
)

// A Shell is a line for sh. It runs with no controlling terminal,
// and whatever it starts ends with it, even if this process is killed.
type Shell struct {
	Line           string
	Dir            string
	Env            []string // NAME=value, added to ours
	Stdin          string
	Stdout, Stderr io.Writer     // one writer for both keeps their order
	Timeout        time.Duration // zero for none
	Lock           *os.File      // if not nil, kept open until the last process has ended
}

// Run waits for the line and gives its exit status, which is 124 if it timed out.
// If ctx ends first, Run ends every process and returns an error that wraps ctx.Err().
func (s Shell) Run(ctx context.Context) (exit int, timedOut bool, err error) {
	res, err := proc.Run(ctx, proc.Command{
		Argv: proc.Shell(s.Line), Dir: s.Dir, Env: s.Env, Timeout: s.Timeout, Lock: s.Lock,
		Stdin: strings.NewReader(s.Stdin), Stdout: s.Stdout, Stderr: s.Stderr,
	})
	return res.Exit, res.TimedOut, err
}
