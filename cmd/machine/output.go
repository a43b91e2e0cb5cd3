package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"strings"

	"github.com/machine/machine/cmd/internal/app"
	"github.com/machine/machine/cmd/internal/view"
)

// Results go to stdout. Errors and hints go to stderr, in lower case after the
// program's name. With --json, stdout is one object, which holds the error too.

// A console is what every command's Run receives.
type console struct {
	app.App
	ctx            context.Context
	stdin          io.Reader
	stdout, stderr io.Writer
	json           bool
	printed        bool // the one JSON object is out
	reported       bool // and so is the error
}

// A warner is a result with something to say on stderr.
type warner interface{ Warnings(json bool) []string }

// show prints a use case's result, if it gave one, and passes its error on.
func (c *console) show(result view.Result, err error) error {
	if v := reflect.ValueOf(result); !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return err
	}
	if w, ok := result.(warner); ok {
		for _, line := range w.Warnings(c.json) {
			c.warn(line)
		}
	}
	if c.json {
		return cmp.Or(c.printJSON(result), err)
	} else if text := result.Text(); text != "" {
		c.say(text)
	}
	return err
}

// reply shows what a command has done to a run. The cause of a failure comes first.
func (c *console) reply(run *view.Run, err error) error {
	if run == nil {
		return err
	} else if err != nil {
		c.report(view.FailureOf(err))
	}
	return c.show(view.Reply{Run: run}, err)
}

func (c *console) report(f *view.Failure) {
	for _, line := range f.Lines() {
		c.warn(line)
	}
	c.reported = true
}

// exit reports err, and gives the exit status that goes with it.
func (c *console) exit(err error) int {
	f := view.FailureOf(err)
	if f == nil {
		return 0
	}
	if c.json && !c.printed {
		c.printJSON(view.Failed{Error: f})
	}
	if !c.reported {
		c.report(f)
	}
	return f.ExitStatus()
}

func (c *console) printJSON(result view.Result) error {
	enc := json.NewEncoder(resultWriter{c})
	enc.SetEscapeHTML(false)
	return enc.Encode(result)
}

// A resultWriter is stdout. Once it has been written to, no error object may follow.
type resultWriter struct{ *console }

func (w resultWriter) Write(p []byte) (int, error) {
	w.printed = true
	return w.stdout.Write(p)
}

// say prints lines of a result, unless that is to be JSON.
func (c *console) say(text string) {
	if !c.json {
		fmt.Fprintln(c.stdout, view.Printable(text))
	}
}

func (c *console) queued(run string, ahead []string) {
	if len(ahead) > 0 {
		c.warn(run + " waits for its turn, behind " + view.Clip(strings.Join(ahead, ", "), 100))
	}
}

func (c *console) warn(text string) { fmt.Fprintln(c.stderr, "machine: "+view.Printable(text)) }
