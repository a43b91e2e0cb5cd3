package git

import (
	"errors"
	"fmt"
	"io"
	"os/exec"

	"github.com/machine/machine/effects/internal/proc"
)

// Show runs git diff as the user would, so with their pager and colours if stdout is a terminal.
func (r *Repo) Show(stdout, stderr io.Writer, args ...string) error {
	cmd := exec.Command("git", append([]string{"diff"}, args...)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = r.Root, stdout, stderr
	cmd.Env = proc.WithoutRepository(cmd.Environ())
	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); err == nil || ok && !exit.Exited() { // the reader has seen enough
		return nil
	}
	return fmt.Errorf("git diff: %w", err)
}
