package repos

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/effects/internal/intent"
	"github.com/machine/machine/effects/internal/proc"
	"github.com/machine/machine/machine"
)

// A hookRunner runs a repository's hooks at the top of one checkout. A refusal is a git.Problem.
type hookRunner struct {
	req     machine.Request
	repo    *git.Repo
	timeout proc.Timeout
}

// onMessage runs the hooks of a commit, and returns its message as they leave it. The source is as for prepare-commit-msg.
func (h hookRunner) onMessage(ctx context.Context, hooks []git.Hook, message string, source ...string) (string, error) {
	if len(hooks) == 0 {
		return message, nil
	}
	file, err := intent.File(h.req, "messages")
	if err == nil {
		err = os.WriteFile(file, []byte(strings.TrimSpace(message)+"\n"), 0o666)
	}
	args := map[string][]string{"prepare-commit-msg": append([]string{file}, source...), "commit-msg": {file}}
	for i := 0; i < len(hooks) && err == nil; i++ {
		err = h.run(ctx, hooks[i], "", args[hooks[i].Event]...)
	}
	if err != nil {
		return "", err
	}
	edited, err := os.ReadFile(file)
	return string(edited), err
}

func (h hookRunner) run(ctx context.Context, hook git.Hook, stdin string, args ...string) error {
	progress := intent.Progress(h.req, hook.Event)
	defer progress.Close()
	output := &proc.Capture{Limit: 4000}
	cmd := intent.Command(h.req, h.repo.Root, h.timeout, hook.Argv(args...)...)
	cmd.Env = append(cmd.Env, "GIT_EDITOR=:")
	if cmd.Stdout, cmd.Stderr = output, output; stdin != "" {
		cmd.Stdin = strings.NewReader(stdin)
	}
	res, err := proc.Run(ctx, cmd)
	if err != nil || res.Exit == 0 {
		return err
	}
	_, words := res.Ending(h.timeout)
	return git.Problem(strings.TrimSpace(fmt.Sprintf("the %s hook %s; satisfy it and try again\n%s", hook.Event, words, output.Brief())))
}
