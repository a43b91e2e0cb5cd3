// Package git is the one door to the git program. It needs git 2.38 or later.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/machine/machine/effects/internal/proc"
)

// A call is one git command.
type call struct {
	args  []string
	env   []string
	stdin string
	// For data of any size, in stands for stdin, and out takes the output instead of its being returned.
	in  io.Reader
	out io.Writer
	// A command that changes refs or files is never cut short: it runs to its end,
	// holding the repository's locks, even if we are interrupted or killed.
	writes bool
}

// An Error is a git command that failed.
type Error struct {
	Verb   string
	Exit   int
	Stderr string
}

func (e *Error) Error() string {
	if _, rest, ok := strings.Cut(e.Stderr, "Unable to create '"); ok {
		if lock, _, ok := strings.Cut(rest, "': File exists"); ok {
			return heldLock(lock)
		}
	}
	for _, sign := range []string{"identity unknown", "empty ident name"} {
		if strings.Contains(e.Stderr, sign) {
			return "git has no identity to commit with; set one with `git config user.name NAME` and `git config user.email ADDRESS`, then try again"
		}
	}
	if strings.Contains(e.Stderr, "unable to write") {
		return fmt.Sprintf("git %s: %s\ncheck that the disk has space, then try again", e.Verb, e.Stderr)
	}
	if e.Stderr == "" {
		return fmt.Sprintf("git %s exits %d", e.Verb, e.Exit)
	}
	return fmt.Sprintf("git %s: %s", e.Verb, e.Stderr)
}

func heldLock(file string) string {
	return fmt.Sprintf("another git process holds %s; wait for it, or delete that file if none is running, then try again", file)
}

// exited reports whether err is git ending with the given status.
func exited(err error, status int) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Exit == status
}

// run runs git at the top of r and returns its standard output, also when it fails.
func (r *Repo) run(ctx context.Context, c call) (string, error) {
	if err := ctx.Err(); err != nil {
		return "", err
	}
	argv := append([]string{
		"git", "--literal-pathspecs",
		// Settings that would hide an edit, or leave a process behind.
		"-c", "core.trustctime=true", "-c", "core.checkStat=default", "-c", "maintenance.auto=false",
		// The journal names objects and refs, so they must be on disk first. By default git flushes only packs.
		"-c", "core.fsync=objects,reference", "-c", "core.fsyncMethod=batch",
	}, c.args...)
	var cmd *exec.Cmd
	if c.writes {
		// The shell holds the locks, so that a daemon started by a hook does not inherit them.
		cmd = exec.Command("sh", append([]string{"-c", `"$@" 3>&- 4>&-; exit $?`, "sh"}, argv...)...)
		cmd.ExtraFiles = r.locks
	} else {
		cmd = exec.CommandContext(ctx, argv[0], argv[1:]...)
		cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
		if c.out == nil { // whose reader may take its time
			cmd.WaitDelay = 5 * time.Second
		}
	}
	cmd.Dir = r.Root
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Env = append(proc.WithoutRepository(cmd.Environ()), "LANGUAGE=C", "GIT_TERMINAL_PROMPT=0")
	if r.unmasked {
		cmd.Env = slices.DeleteFunc(cmd.Env, func(entry string) bool {
			return strings.HasPrefix(entry, "GIT_CONFIG_") && !strings.HasPrefix(entry, "GIT_CONFIG_GLOBAL=")
		})
	}
	cmd.Env = append(append(cmd.Env, r.env...), c.env...)
	if cmd.Stdin = c.in; c.stdin != "" {
		cmd.Stdin = strings.NewReader(c.stdin)
	}

	var stdout, stderr bytes.Buffer
	var err error
	if c.writes {
		err = runToEnd(ctx, cmd, &stderr)
	} else {
		cmd.Stdout, cmd.Stderr = cmp.Or[io.Writer](c.out, &stdout), &stderr
		err = cmd.Run()
	}
	if err != nil && ctx.Err() != nil {
		return "", ctx.Err()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return stdout.String(), &Error{c.verb(), exit.ExitCode(), strings.TrimSpace(stderr.String())}
	}
	if err != nil {
		return "", fmt.Errorf("git %s: %w", c.verb(), err)
	}
	return stdout.String(), nil
}

// runToEnd collects the output in a file, since git would die of writing to the pipe of a dead
// parent. If ctx ends it stops waiting, and git goes on.
func runToEnd(ctx context.Context, cmd *exec.Cmd, output io.Writer) error {
	file, err := os.CreateTemp("", "machine-git-")
	if err != nil {
		return err
	}
	defer file.Close()
	os.Remove(file.Name())
	cmd.Stdout, cmd.Stderr = file, file
	if err := cmd.Start(); err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case err := <-done:
		io.Copy(output, io.NewSectionReader(file, 0, 8<<10))
		return err
	}
}

func (c call) verb() string {
	args := c.args
	for args[0] == "-c" || args[0] == "-C" {
		args = args[2:]
	}
	return args[0]
}

// ask runs a command that changes no ref or file, and returns its output without the last newline.
func (r *Repo) ask(ctx context.Context, args ...string) (string, error) {
	out, err := r.run(ctx, call{args: args})
	return strings.TrimSuffix(out, "\n"), err
}

// lookup is ask for a command whose exit status 1 means that there is no answer.
func (r *Repo) lookup(ctx context.Context, args ...string) (string, error) {
	out, err := r.ask(ctx, args...)
	if exited(err, 1) {
		return "", nil
	}
	return out, err
}

// write runs a command that changes refs or files.
func (r *Repo) write(ctx context.Context, args ...string) error {
	_, err := r.run(ctx, call{args: args, writes: true})
	return err
}

// records splits the output of a command run with -z.
func records(out string) []string {
	if out == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")
}
