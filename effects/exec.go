package effects

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/machine/machine/effects/internal/proc"
	"github.com/machine/machine/machine"
)

type execArgs struct {
	Argv    []string          `json:"argv"`
	Dir     string            `json:"dir"`
	Env     map[string]string `json:"env"`
	Stdin   string            `json:"stdin"`
	Timeout duration          `json:"timeout"`
	Detach  bool              `json:"detach"`
}

type execResult struct {
	Exit      int    `json:"exit"`
	Stdout    string `json:"stdout"`
	Stderr    string `json:"stderr"`
	Truncated bool   `json:"truncated"`
	TimedOut  bool   `json:"timed_out"`
}

func execProgram(ctx context.Context, req machine.Request, with execArgs) (execResult, error) {
	stdout, stderr := &proc.Capture{Limit: 128 << 10}, &proc.Capture{Limit: 128 << 10}
	progress := proc.ShowProgress(req.Progress, strings.Join(with.Argv, " "))
	defer progress.Close()

	cmd := command(req, req.Path(with.Dir), with.Timeout, with.Argv...)
	cmd.Stdout, cmd.Stderr = io.MultiWriter(stdout, progress), io.MultiWriter(stderr, progress)
	if with.Stdin != "" {
		cmd.Stdin = strings.NewReader(with.Stdin)
	}
	run := proc.Run
	if with.Detach {
		cmd.Env = nil
		run = func(ctx context.Context, c proc.Command) (proc.Result, error) {
			return proc.Detach(ctx, c, append([]string{"MACHINE_RUN"}, req.CallerVariables...)...)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(with.Env)) {
		cmd.Env = append(cmd.Env, name+"="+with.Env[name])
	}
	res, err := run(ctx, cmd)
	return execResult{
		Exit:      res.Exit,
		Stdout:    stdout.String(),
		Stderr:    stderr.String(),
		Truncated: stdout.Truncated() || stderr.Truncated(),
		TimedOut:  res.TimedOut,
	}, err
}

// command prepares a program that runs on behalf of a run.
func command(req machine.Request, dir string, timeout duration, argv ...string) proc.Command {
	return proc.Command{Argv: argv, Dir: dir, Env: []string{runVariable(req)}, Timeout: time.Duration(timeout), Lock: req.Lock}
}

func runVariable(req machine.Request) string { return "MACHINE_RUN=" + req.Run }

// A duration is written as "90s"; "" is no limit.
type duration time.Duration

func (d *duration) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		return nil
	}
	parsed, err := time.ParseDuration(string(text))
	if err != nil || parsed < 0 {
		return fmt.Errorf("%q is not a duration such as \"90s\" or \"10m\"", text)
	}
	*d = duration(parsed)
	return nil
}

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
		Argv: shell(s.Line), Dir: s.Dir, Env: s.Env, Timeout: s.Timeout, Lock: s.Lock,
		Stdin: strings.NewReader(s.Stdin), Stdout: s.Stdout, Stderr: s.Stderr,
	})
	return res.Exit, res.TimedOut, err
}

func shell(line string) []string { return []string{"sh", "-c", "--", line} }
