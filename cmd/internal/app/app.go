// Package app has one method for each use case, for every front end to call.
package app

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/machine/machine/cmd/internal/caller"
	"github.com/machine/machine/effects"
	"github.com/machine/machine/effects/travel"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

// An App is who asks, and from where. It reads no folder or variable of the process, and each
// call opens what it needs, so any number of goroutines may use one.
//
// A method may give a result and an error together, as for a step that is refused. With no result it gives nil.
type App struct {
	Dir    string              // absolute, with its links resolved
	Getenv func(string) string // the environment of the one who asks
	// Words is the command as it was given, by which a hook may have announced who gives it.
	Words []string
	// Caller is the conversation, if the front end is told.
	Caller string
	// Progress is a terminal on which to show running commands, or nil.
	Progress io.Writer
	// Stored, if set, is told of each entry that is added to a journal.
	Stored func()
	// Warn, if set, is told of a fault that changes no result.
	Warn func(text string)
	// Queued, if set, is told when a run has its place in a queue, and which runs are in front.
	Queued func(run string, ahead []string)
}

func (a App) caller(place machine.Place) string {
	if told := cmp.Or(a.Getenv(caller.Override), a.Caller); told != "" {
		return told
	}
	return caller.Find(a.Getenv, place.State, a.Words)
}

// Clock stands still at MACHINE_NOW, if that is set.
func (a App) Clock() (func() time.Time, error) {
	text := a.Getenv("MACHINE_NOW")
	if text == "" {
		return time.Now, nil
	}
	now, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return nil, Invalid("MACHINE_NOW is %q, not a time such as 2026-01-02T15:04:05Z", text)
	}
	return func() time.Time { return now }, nil
}

func (a App) place() (machine.Place, error) { return machine.Locate(a.Dir, a.Getenv("MACHINE_STATE")) }

// root is the folder that holds the project's .machine/.
func (a App) root() (string, error) {
	place, err := a.place()
	if err == nil && place.Root == "" {
		_, err = place.Find("") // says why there is none
	}
	return place.Root, err
}

// path resolves a name that the caller gave, and relative gives a path back in that form.
func (a App) path(name string) string { return machine.Request{Dir: a.Dir}.Path(name) }

func (a App) relative(path string) string {
	if rel, err := filepath.Rel(a.Dir, path); err == nil {
		return rel
	}
	return path
}

// withRuntime calls f with the store of the caller's folder.
func withRuntime[T any](a App, f func(*machine.Runtime) (T, error)) (result T, err error) {
	place, err := a.place()
	if err != nil {
		return result, err
	}
	r, err := a.open(place, a.caller(place))
	if err != nil {
		return result, err
	}
	defer r.Close() // every write is already on disk
	return f(r)
}

func (a App) open(place machine.Place, conversation string) (*machine.Runtime, error) {
	now, err := a.Clock()
	if err != nil {
		return nil, err
	}
	opts := machine.Options{
		Handlers: effects.Handlers(), Now: now, Caller: conversation, CallerVariables: caller.Variables(),
		Progress: a.Progress, Kept: a.Stored, Notify: a.notify, Queued: a.Queued, Checkpoint: travel.Checkpoint,
	}
	if file := a.Getenv("MACHINE_TRACE"); file != "" {
		opts.Trace = func(lifecycle, branch string) { trace(a.path(file), lifecycle, branch) }
	}
	return machine.Open(place, opts)
}

// trace appends a line for `machine test --cover`. A lost line shows as a branch not taken.
func trace(path, lifecycle, branch string) {
	if f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666); err == nil {
		json.NewEncoder(f).Encode(map[string]string{"lifecycle": lifecycle, "branch": branch})
		f.Close()
	}
}

// load finds and checks the lifecycle that a caller names.
func load(r *machine.Runtime, name string) (*spec.Spec, error) {
	src, err := r.Place.Find(name)
	if err != nil {
		return nil, err
	}
	return r.Load(src)
}

// Invalid is an error of usage, after which nothing has changed.
func Invalid(format string, args ...any) error {
	return &machine.Error{Code: machine.Invalid, Message: fmt.Sprintf(format, args...)}
}

func refused(hint, format string, args ...any) error {
	return &machine.Error{Code: machine.Refused, Message: fmt.Sprintf(format, args...), Hint: hint}
}
