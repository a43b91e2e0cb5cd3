package crash

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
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

// supervise does what a user would: resumes the run if the command has moved it, and else gives the command again.
func supervise(args []string) error {
	points, err := os.MkdirTemp("", "points")
	if err != nil {
		return err
	}
	defer os.RemoveAll(points)
	before, err := positions()
	for err == nil {
		failure := attempt(args, points)
		var now map[string]machine.Report
		if exit, ok := errors.AsType[*exec.ExitError](failure); ok && exit.Sys().(syscall.WaitStatus).Signal() == syscall.SIGKILL {
			if _, err = os.MkdirTemp(os.Getenv("KILLS"), ""); err == nil {
				now, err = positions()
			}
		} else if failure != nil || args[0] != "pull" {
			return failure
		} else if now, err = positions(); now[args[1]].Phase != machine.Interrupted {
			return err
		} else { // by a kill while an earlier pull carried out a decision
			args = []string{"step", args[1]}
			continue
		}
		sends := slices.Contains([]string{"step", "approve", "reject", "migrate"}, args[0])
		for id, r := range now {
			old, existed := before[id]
			if args[0] == "start" && !existed && r.Parent == "" || sends && id == args[1] && r.Seq > old.Seq {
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

// attempt runs the program once. The folder points notes at which of git's writes the command has been killed.
func attempt(args []string, points string) error {
	cmd := exec.Command(os.Getenv("PROGRAM"), args...)
	if os.Getenv("KILL_AT_GIT") != "" {
		const line = `export REAL_GIT="${REAL_GIT-$(command -v git)}" PATH="$WORK/killer:$PATH" POINTS="$0" VICTIM=$$; exec "$PROGRAM" "$@"`
		cmd = exec.Command("sh", append([]string{"-c", line, points}, args...)...)
	}
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Start(); err != nil {
		return err
	}
	// A story reads what status prints, and would get it twice.
	if os.Getenv("SOAK") != "" && args[0] != "status" && rand.N(10) > 0 {
		delay := rand.N(20 * time.Millisecond << rand.N(6))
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
