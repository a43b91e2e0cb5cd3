package machine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/machine/machine/machine/internal/store"
	"github.com/machine/machine/spec"
)

// A Launch asks for a new run.
type Launch struct {
	Spec *spec.Spec
	Run  string // default: the lifecycle's name and a number
	Data json.RawMessage

	dir, parent string
	inherited   json.RawMessage
	receipt     *store.Receipt
}

// Start creates a run and advances it to its first pause.
// A start that the lifecycle turns down leaves no run behind.
func (r *Runtime) Start(ctx context.Context, l Launch) (Report, error) {
	if l.dir == "" {
		l.dir = r.Place.Dir
	}
	if l.Run != "" {
		return r.create(ctx, l, nil)
	}
	counter := "run " + l.Spec.Name
	n, err := r.store.Counter(counter)
	for err == nil {
		n++
		l.Run = fmt.Sprintf("%s-%d", asID(l.Spec.Name), n)
		report, err := r.create(ctx, l, func() error { return r.store.RaiseCounter(counter, n) })
		if _, taken := errors.AsType[takenError](err); !taken {
			return report, err
		}
	}
	return Report{}, err
}

// A takenError says that a run's id is in use.
type takenError struct{ error }

func (e takenError) Unwrap() error { return e.error }

func (r *Runtime) create(ctx context.Context, l Launch, also func() error) (Report, error) {
	if err := checkID(l.Run); err != nil {
		return Report{}, err
	}
	taken := takenError{errorf(Invalid, "choose another --id, or see `machine status "+l.Run+"`", "run %s already exists", l.Run)}
	if row, err := r.store.Run(l.Run); err != nil {
		return Report{}, err
	} else if row != nil {
		return Report{}, taken
	}
	a := &advance{Runtime: r, spec: l.Spec, receipt: l.receipt}
	if l.receipt != nil {
		l.receipt.Value = l.Run
	}
	first, entry, err := a.decide(Input{Kind: Start, Origin: &Origin{l.Run, l.dir, l.parent, l.inherited}, Source: l.Spec.Source.Address, Data: l.Data})
	if err != nil {
		return Report{}, err
	}
	if err := r.store.Create(); err != nil {
		return Report{}, err
	}
	if a.lock, err = r.lock(ctx, l.Run); CodeOf(err) == Busy {
		return Report{}, taken
	} else if err != nil {
		return Report{}, err
	}
	defer a.lock.Close()
	if err := a.keep(first, entry, also); errors.Is(err, store.ErrExists) {
		return Report{}, taken
	} else if err != nil {
		return Report{}, err
	}
	return a.finish(a.proceed(ctx))
}

func idRune(c rune) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || strings.ContainsRune("._-", c)
}

// checkID admits what is safe as a shell word, a file name and part of a git ref.
func checkID(id string) error {
	if id == "" || len(id) > 100 || strings.ContainsAny(id[:1], "._-") || strings.ContainsFunc(id, func(c rune) bool { return !idRune(c) }) ||
		strings.Contains(id, "..") || strings.HasSuffix(id, ".") || strings.HasSuffix(id, ".lock") {
		return errorf(Invalid, "use up to 100 letters, digits, dots, dashes and underscores, starting with a letter or digit", "%q cannot name a run", id)
	}
	return nil
}

// asID is name if ids can be made of it.
func asID(name string) string {
	if len(name) > 80 || checkID(name) != nil {
		return "run"
	}
	return name
}
