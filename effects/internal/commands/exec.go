package commands

import (
	"context"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/machine/machine/effects/internal/intent"
	"github.com/machine/machine/effects/internal/proc"
	"github.com/machine/machine/machine"
)

type execArgs struct {
	Argv    []string          `json:"argv"`
	Dir     string            `json:"dir"`
	Env     map[string]string `json:"env"`
	Stdin   string            `json:"stdin"`
	Timeout proc.Timeout      `json:"timeout"`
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
	progress := intent.Progress(req, strings.Join(with.Argv, " "))
	defer progress.Close()

	cmd := intent.Command(req, req.Path(with.Dir), with.Timeout, with.Argv...)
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
