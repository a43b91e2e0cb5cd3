package app

import (
	"context"
	"os"

	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

// A Store is held open by a front end that asks many questions, as a hook or a drive does.
// It can do what a worker can, and no more. It is not safe for concurrent use.
type Store struct {
	reader
	Place   machine.Place
	runtime *machine.Runtime
}

type reader interface {
	Status(run string) (machine.Report, error)
	Runs(machine.Filter) (reports []machine.Report, damaged []string, err error)
	Pinned(hash string) (*spec.Spec, error)
	RunDir(run string) string
	Reserve(run string) (*os.File, error)
	Close() error
}

// Store opens that of the caller's folder.
func (a App) Store() (*Store, error) {
	place, err := a.place()
	if err != nil {
		return nil, err
	}
	return a.OpenStore(place, a.caller(place))
}

// OpenStore opens that of a place, for the commands of a conversation.
func (a App) OpenStore(place machine.Place, caller string) (*Store, error) {
	r, err := a.open(place, caller)
	if err != nil {
		return nil, err
	}
	return &Store{r, place, r}, nil
}

// NeedGit refuses a git that is too old for a run.
func (a App) NeedGit(ctx context.Context, s *Store, run string) error {
	return a.needGitFor(ctx, s.runtime, run)
}

// Send gives a run an event, a constraint or a bare step.
func (s *Store) Send(ctx context.Context, run string, in machine.Input) (machine.Report, error) {
	if in.Kind != machine.Event && in.Kind != machine.Resume && in.Kind != machine.Constrain {
		return machine.Report{}, refused("", "%s is not a worker's to send", in.Kind)
	}
	return s.runtime.Send(ctx, machine.Command{Run: run, Input: in})
}
