package proc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
)

// Detach runs c and waits for it alone: what it starts lives on, and holds no lock of ours.
// The variables in unset are kept from it.
func Detach(ctx context.Context, c Command, unset ...string) (Result, error) {
	if len(c.Argv) == 0 {
		return Result{}, errors.New("run a command: no program is named")
	}
	limited, cancel := Timeout(c.Timeout).Limit(ctx)
	defer cancel()
	cmd := exec.CommandContext(limited, c.Argv[0], c.Argv[1:]...)
	cmd.Dir, cmd.Stdin, cmd.SysProcAttr = c.Dir, c.Stdin, &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.Env = append(slices.DeleteFunc(WithoutRepository(cmd.Environ()), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(unset, name)
	}), c.Env...)

	// A survivor would hold a pipe open, and die of writing to it once we are gone.
	var streams [2]*os.File
	for i := range streams {
		f, err := os.CreateTemp("", "machine-")
		if err != nil {
			return Result{}, fmt.Errorf("run %s: %w", c.Argv[0], err)
		}
		os.Remove(f.Name())
		defer f.Close()
		streams[i] = f
	}
	cmd.Stdout, cmd.Stderr = streams[0], streams[1]
	err := cmd.Run()
	for i, w := range []io.Writer{c.Stdout, c.Stderr} {
		if info, err := streams[i].Stat(); err == nil && w != nil {
			io.Copy(w, io.NewSectionReader(streams[i], 0, info.Size()))
		}
	}
	switch {
	case ctx.Err() != nil:
		return Result{}, ctx.Err()
	case err != nil && limited.Err() != nil:
		return Result{Exit: TimeoutExit, TimedOut: true}, nil
	case cmd.ProcessState == nil:
		return Result{}, fmt.Errorf("run %s: %w", c.Argv[0], err)
	}
	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		return Result{Exit: 128 + int(status.Signal())}, nil
	}
	return Result{Exit: cmd.ProcessState.ExitCode()}, nil
}
