package machine

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/machine/machine/machine/internal/coord"
	"github.com/machine/machine/machine/internal/repo"
)

// A Handler carries out one kind of effect.
//
// The intent is stored before Run is called and the result after it returns,
// so after a crash Run is called again with the same Key and Retry set.
// It must then find out what already happened and finish the job once.
//
// A Handler may also have a method Forget(context.Context, Request) error. That is called when
// a start that used it is turned down, to remove what it kept for the run outside RunDir.
type Handler interface {
	Run(ctx context.Context, req Request) (json.RawMessage, error)
}

type forgetter interface {
	Forget(ctx context.Context, req Request) error
}

// A Request is one effect to carry out.
type Request struct {
	Run   string          // the run's id
	Dir   string          // where the run was started
	With  json.RawMessage // the effect's arguments
	Key   string          // names this intent, the same on every retry; safe as a file name
	Retry bool            // an earlier try may have done part or all of the work
	Now   time.Time       // when the intent was journalled, the same on every retry

	StateDir string    // the store's folder, for locks that all runs share
	RunDir   string    // a folder for this run's files; the handler creates it
	Lock     *os.File  // the run's lock: a process that inherits it keeps other steppers out
	Progress io.Writer // a terminal to show progress on, or nil

	CallerVariables []string // the environment variables that name the conversation giving the command

	asker   coord.Asker // for the effects on the store
	advance *advance    // nil if a host steps the run by itself
}

// Runtime is the one that asks for the effect, or nil if a host steps the run by itself.
func (r Request) Runtime() *Runtime {
	if r.advance == nil {
		return nil
	}
	return r.advance.Runtime
}

// Path resolves p against the folder where the run was started.
func (r Request) Path(p string) string { return repo.Resolve(r.Dir, p) }

// Func makes a Handler of a function with typed arguments and result.
func Func[With, Out any](f func(context.Context, Request, With) (Out, error)) Handler {
	return handlerFunc[With, Out](f)
}

type handlerFunc[With, Out any] func(context.Context, Request, With) (Out, error)

func (f handlerFunc[With, Out]) Run(ctx context.Context, req Request) (json.RawMessage, error) {
	var with With
	dec := json.NewDecoder(bytes.NewReader(req.With))
	dec.DisallowUnknownFields()
	if err := dec.Decode(&with); err != nil {
		return nil, fmt.Errorf("read arguments: %w", err)
	}
	out, err := f(ctx, req, with)
	if err != nil {
		return nil, err
	}
	return json.Marshal(out)
}
