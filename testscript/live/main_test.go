//go:build linux

// Package live runs the real coding agents against a scripted model. See `make live`.
package live

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

var (
	installed = flag.String("clients", "", "the `folder` that make live has installed the clients in")
	record    = flag.Bool("record", false, "keep what the clients send to the hook, as the fixtures of make test")

	// unfit is why no client may be run, if there is a reason.
	unfit string
)

const isolatedMark = "MACHINE_LIVE_ISOLATED"

// TestMain runs the tests again in a network namespace of their own, so that a client can reach only the model.
func TestMain(m *testing.M) {
	flag.Parse()
	var err error
	switch {
	case *installed == "":
		unfit = "it needs the real clients: run make live"
	case os.Getenv(isolatedMark) != "":
		err = cmp.Or(raiseLoopback(), hideTemporary())
	default:
		err = isolate()
		if exit, ran := errors.AsType[*exec.ExitError](err); ran {
			os.Exit(exit.ExitCode())
		} else if err == nil {
			return
		}
	}
	if err != nil {
		unfit = "it needs a network namespace: " + err.Error()
	}
	for _, dir := range []string{"/etc/claude-code", "/etc/codex", "/etc/gemini-cli", "/etc/opencode"} {
		if _, err := os.Stat(dir); err == nil {
			unfit = "a client would read this machine's settings in " + dir
		}
	}
	m.Run()
}

func isolate() error {
	cmd := exec.Command("/proc/self/exe", os.Args[1:]...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), isolatedMark+"=1"), os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET | syscall.CLONE_NEWNS}
	if uid, gid := os.Getuid(), os.Getgid(); uid != 0 {
		cmd.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		cmd.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{ContainerID: 0, HostID: uid, Size: 1}}
		cmd.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{ContainerID: 0, HostID: gid, Size: 1}}
	}
	return cmd.Run()
}

// hideTemporary keeps what the clients leave in /tmp, such as an empty .git, from other programs.
func hideTemporary() error {
	if dir, _ := os.Getwd(); strings.HasPrefix(dir, "/tmp/") {
		return nil // it would hide these tests too
	}
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return err
	}
	return unix.Mount("tmpfs", "/tmp", "tmpfs", 0, "")
}

func raiseLoopback() error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, i := range interfaces {
		if i.Flags&net.FlagLoopback == 0 && i.Flags&net.FlagUp != 0 {
			return fmt.Errorf("%s is up", i.Name)
		}
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	lo, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	lo.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, lo)
}
