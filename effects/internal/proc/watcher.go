package proc

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	watcherName = "machine-watcher"
	lifelineFD  = 3
	reportsFD   = 4

	grace    = 2 * time.Second // between SIGTERM and SIGKILL
	patience = 5 * time.Second // for processes that SIGKILL does not end
)

var initialised bool

// Init makes this process the watcher if it was started as one, and then does not return.
func Init() {
	initialised = true
	if len(os.Args) < 4 || os.Args[0] != watcherName {
		return
	}
	files, _ := strconv.Atoi(os.Args[1])
	for fd := range files {
		syscall.CloseOnExec(lifelineFD + fd)
	}
	watch(os.Args[2], os.Args[3:])
	os.Exit(0)
}

// watch runs argv. A byte on the lifeline asks it to stop; the end of the lifeline kills it.
func watch(stamp string, argv []string) {
	reports := json.NewEncoder(os.NewFile(reportsFD, "reports"))
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	adoptOrphans()

	pid, err := start(argv)
	if err != nil {
		reports.Encode(report{Error: err.Error()})
		return
	}
	reports.Encode(report{Pid: pid})

	asked, orphaned := make(chan struct{}, 1), make(chan struct{})
	go func() {
		lifeline := os.NewFile(lifelineFD, "lifeline")
		for {
			if _, err := lifeline.Read(make([]byte, 1)); err != nil {
				close(orphaned)
				return
			}
			asked <- struct{}{}
		}
	}()
	exited, reaped := make(chan int, 1), make(chan struct{})
	go reap(pid, exited, reaped)

	exit := 128 + int(syscall.SIGKILL)
	select {
	case exit = <-exited:
	case <-orphaned:
	case <-signals:
	case <-asked:
		syscall.Kill(-pid, syscall.SIGTERM)
		select {
		case <-reaped:
		case <-orphaned:
		case <-time.After(grace):
		}
	}
	killAll(pid, reaped)
	if stamp != "" {
		os.WriteFile(stamp, []byte("ended\n"), 0o666)
	}
	reports.Encode(report{Exit: exit})
}

// start gives the command a group of its own, so that its "kill 0" spares the watcher.
func start(argv []string) (int, error) {
	path, err := exec.LookPath(argv[0])
	if err != nil && len(argv) == 1 && strings.Contains(argv[0], " ") {
		return 0, fmt.Errorf("%w; give the program and each argument as a word of its own", errors.Unwrap(err))
	} else if err != nil {
		return 0, errors.Unwrap(err)
	}
	return syscall.ForkExec(path, argv, &syscall.ProcAttr{
		Env:   os.Environ(),
		Files: []uintptr{0, 1, 2},
		Sys:   &syscall.SysProcAttr{Setpgid: true},
	})
}

// reap sends the status of pid, and closes reaped when we have no child left.
func reap(pid int, exited chan<- int, reaped chan<- struct{}) {
	for {
		var status syscall.WaitStatus
		child, err := syscall.Wait4(-1, &status, 0, nil)
		switch {
		case err == syscall.EINTR:
		case err != nil:
			close(reaped)
			return
		case child == pid && status.Signaled():
			exited <- 128 + int(status.Signal())
		case child == pid:
			exited <- status.ExitStatus()
		}
	}
}

// killAll ends the group, then the processes that left it, as each becomes our child.
func killAll(group int, reaped <-chan struct{}) {
	syscall.Kill(-group, syscall.SIGKILL)
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		select {
		case <-reaped:
			return
		case <-time.After(5 * time.Millisecond):
		}
		for _, pid := range children() {
			syscall.Kill(pid, syscall.SIGKILL)
		}
	}
}
