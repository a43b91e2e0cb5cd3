package effects

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"testing"
	"time"

	"github.com/machine/machine/effects/internal/effecttest"
)

func TestMain(m *testing.M) {
	Init()
	os.Exit(m.Run())
}

// A holder is a line that starts a process which keeps the fifo "held" open for writing.
// Reading the fifo ends when no such process is left.
const holder = "sleep 600 >held & wait"

func TestShellEndsWhatItStarted(t *testing.T) {
	g := effecttest.NewRepo(t, nil)
	g.Sh("mkfifo held")
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() {
		_, _, err := Shell{Line: holder, Dir: g.Req.Dir}.Run(ctx)
		done <- err
	}()
	awaitRelease(g, cancel)
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want a cancellation", err)
	}
}

func TestCommandsDieWithUs(t *testing.T) {
	if dir := os.Getenv("HOLD_IN"); dir != "" {
		line := holder
		if runtime.GOOS == "linux" {
			line = "setsid " + line
		}
		Shell{Line: line, Dir: dir}.Run(t.Context())
		return
	}
	g := effecttest.NewRepo(t, nil)
	g.Sh("mkfifo held")
	parent := exec.Command(os.Args[0], "-test.run=^TestCommandsDieWithUs$")
	parent.Env = append(os.Environ(), "HOLD_IN="+g.Req.Dir)
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	awaitRelease(g, func() { parent.Process.Kill() })
	parent.Wait()
}

func awaitRelease(g *effecttest.Folder, stop func()) {
	held, err := os.Open(g.Req.Path("held"))
	if err != nil {
		g.Fatal(err)
	}
	defer held.Close()
	stop()
	held.SetReadDeadline(time.Now().Add(time.Minute))
	if _, err := io.ReadAll(held); err != nil {
		g.Errorf("a process lives on: %v", err)
	}
}
