// Package proc runs commands so that nothing they start outlives them or us.
//
// Each command runs under a watcher: this program, started again in a session of its own.
// The watcher reads a pipe that only we write to, so it learns of our death however we die.
package proc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// TimeoutExit is the status of a command that ran out of time, as in timeout(1).
const TimeoutExit = 124

// A Command is a program to run, with no controlling terminal.
type Command struct {
	Argv           []string
	Dir            string
	Env            []string // added to ours
	Stdin          io.Reader
	Stdout, Stderr io.Writer     // one writer for both keeps their order
	Timeout        time.Duration // zero for none
	Lock           *os.File      // kept open until the last process has ended
	Hold           *os.File      // another such lock
	Stamp          string        // a file to touch at that moment, even if we are dead
}

// Shell gives the Argv that runs a line.
func Shell(line string) []string { return []string{"sh", "-c", "--", line} }

// A Result says how a command ended.
type Result struct {
	Exit     int // 128 plus the number of a fatal signal
	TimedOut bool
}

// A report is a line from the watcher: one when the command starts, one when all has ended.
type report struct {
	Pid   int    `json:"pid,omitempty"`
	Exit  int    `json:"exit,omitempty"`
	Error string `json:"error,omitempty"`
}

// Run runs c and returns once it and everything it started have ended.
func Run(ctx context.Context, c Command) (Result, error) {
	if len(c.Argv) == 0 {
		return Result{}, errors.New("run a command: no program is named")
	}
	res, err := run(ctx, c)
	if err != nil {
		return Result{}, fmt.Errorf("run %s: %w", c.Argv[0], err)
	}
	return res, nil
}

func run(ctx context.Context, c Command) (Result, error) {
	if !initialised {
		return Result{}, errors.New("main has not called effects.Init")
	}
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	if info, err := os.Stat(c.Dir); err != nil || !info.IsDir() {
		return Result{}, fmt.Errorf("there is no folder %s", c.Dir)
	}
	cmd, lifeline, reports, err := startWatcher(c)
	if err != nil {
		return Result{}, err
	}
	defer lifeline.Close()
	defer reports.Close()

	limited, cancel := Timeout(c.Timeout).Limit(ctx)
	defer cancel()
	disarm := context.AfterFunc(limited, func() { lifeline.Write([]byte{0}) })

	var started, ended report
	dec := json.NewDecoder(reports)
	if err = dec.Decode(&started); err == nil && started.Pid > 0 {
		if err = dec.Decode(&ended); err != nil {
			syscall.Kill(-started.Pid, syscall.SIGKILL)
		}
	}
	stopped := !disarm()
	cmd.Wait() // The reports say more than the watcher's own status.
	switch {
	case ctx.Err() != nil:
		return Result{}, ctx.Err()
	case err != nil:
		return Result{}, fmt.Errorf("its watcher ended early (%s)", cmd.ProcessState)
	case started.Error != "":
		return Result{}, errors.New(started.Error)
	case stopped:
		return Result{Exit: TimeoutExit, TimedOut: true}, nil
	}
	return Result{Exit: ended.Exit}, nil
}

func startWatcher(c Command) (cmd *exec.Cmd, lifeline, reports *os.File, err error) {
	self, err := executable()
	if err != nil {
		return nil, nil, nil, err
	}
	lifelineEnd, lifeline, err := os.Pipe()
	if err != nil {
		return nil, nil, nil, err
	}
	defer lifelineEnd.Close()
	reports, reportsEnd, err := os.Pipe()
	if err != nil {
		lifeline.Close()
		return nil, nil, nil, err
	}
	defer reportsEnd.Close()

	cmd = &exec.Cmd{
		Path:        self,
		Dir:         c.Dir,
		Stdin:       c.Stdin,
		Stdout:      c.Stdout,
		Stderr:      c.Stderr,
		ExtraFiles:  []*os.File{lifelineEnd, reportsEnd},
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
		// A process that escaped the watcher must not block us by holding the output open.
		WaitDelay: 5 * time.Second,
	}
	for _, lock := range []*os.File{c.Lock, c.Hold} {
		if lock != nil {
			cmd.ExtraFiles = append(cmd.ExtraFiles, lock)
		}
	}
	cmd.Args = append([]string{watcherName, strconv.Itoa(len(cmd.ExtraFiles)), c.Stamp}, c.Argv...)
	cmd.Env = append(WithoutRepository(cmd.Environ()), c.Env...)
	if err := cmd.Start(); err != nil {
		lifeline.Close()
		reports.Close()
		return nil, nil, nil, err
	}
	return cmd, lifeline, reports, nil
}

// WithoutRepository drops the variables that tie git to one repository.
// Git's hooks export them, and they win over the working directory.
func WithoutRepository(env []string) []string {
	return slices.DeleteFunc(env, func(entry string) bool {
		switch name, _, _ := strings.Cut(entry, "="); name {
		case "GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX":
			return true
		}
		return false
	})
}
