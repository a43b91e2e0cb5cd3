package app

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/effects"
	"github.com/machine/machine/machine"
)

const (
	notifyTimeout = 30 * time.Second
	maxVariable   = 32 << 10 // Linux starts no program with one of 128 KiB
)

// notify runs a spec's notify line for a run that has reached a gate. If it fails, there is only a warning.
func (a App) notify(ctx context.Context, line string, at machine.Snapshot) {
	var env []string
	for name, value := range map[string]string{
		"RUN": at.Run, "LIFECYCLE": at.Lifecycle, "GATE": at.Node.State, "SEQ": strconv.Itoa(at.Seq),
		"TITLE": view.Title(at), "QUESTION": at.View.Ask,
	} {
		env = append(env, "MACHINE_"+name+"="+view.Clip(view.Printable(value), maxVariable))
	}
	var output head
	exit, timedOut, err := effects.Shell{
		Line: line, Dir: cmp.Or(at.Site.Main, at.Dir), Env: env, Stdout: &output, Stderr: &output, Timeout: notifyTimeout,
	}.Run(ctx)
	if timedOut {
		err = fmt.Errorf("it did not end within %s", notifyTimeout)
	} else if err == nil && exit != 0 {
		err = fmt.Errorf("it exits %d", exit)
	}
	if err != nil && a.Warn != nil {
		a.Warn(strings.TrimSuffix(fmt.Sprintf("warning: notify failed: %v: %s", err, view.OneLine(output.text.String())), ": "))
	}
}

// head keeps the start of what is written to it.
type head struct{ text bytes.Buffer }

func (h *head) Write(p []byte) (int, error) {
	if h.text.Len() < 1024 {
		h.text.Write(p)
	}
	return len(p), nil
}
