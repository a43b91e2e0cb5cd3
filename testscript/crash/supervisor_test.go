package crash

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/machine/machine/machine"
)

// In a story, machine is this test binary, which runs the real program and takes up after each kill.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) != "machine" {
		os.Exit(m.Run())
	}
	var err error
	if os.Args[1] == "describe" {
		err = describe(os.Getenv("WORK"), os.Args[2])
	} else {
		err = supervise(os.Args[1:])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, os.Args[1:], err)
		os.Exit(1)
	}
}

// supervise does what a user would: gives the command again if it left no trace, and else resumes the run.
func supervise(args []string) error {
	before, err := positions()
	for err == nil {
		err = attempt(args)
		if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.Sys().(syscall.WaitStatus).Signal() != syscall.SIGKILL {
			break
		}
		if _, err := os.MkdirTemp(os.Getenv("KILLS"), ""); err != nil {
			return err
		}
		var now map[string]machine.Report
		now, err = positions()
		for id, r := range now {
			old, existed := before[id]
			if args[0] == "start" && !existed && r.Parent == "" || args[0] != "start" && id == args[1] && r.Seq > old.Seq {
				if r.Phase == machine.Awaiting && r.View.Await.Pause { // the command had ended, and another would look again
					return err
				}
				args = []string{"step", id}
				break
			}
		}
	}
	return err
}

func attempt(args []string) error {
	cmd := exec.Command(os.Getenv("PROGRAM"), args...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Start(); err != nil {
		return err
	}
	if os.Getenv("SOAK") != "" && rand.N(10) > 0 {
		delay := rand.N(20 * time.Millisecond << rand.N(5))
		defer time.AfterFunc(delay, func() { cmd.Process.Kill() }).Stop()
	}
	return cmd.Wait()
}

func open(dir string) (*machine.Runtime, error) {
	place, err := machine.Locate(dir, "")
	if err != nil {
		return nil, err
	}
	return machine.Open(place, machine.Options{})
}

func positions() (map[string]machine.Report, error) {
	r, err := open(".")
	if err != nil {
		return nil, err
	}
	defer r.Close()
	reports, _, err := r.Runs(machine.Filter{})
	byID := map[string]machine.Report{}
	for _, report := range reports {
		byID[report.Run] = report
	}
	return byID, err
}
