package machine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/machine/machine/machine/internal/core"
	"github.com/machine/machine/machine/internal/store"
	"github.com/machine/machine/spec"
)

// A Launch asks for a new run.
type Launch struct {
	Spec *spec.Spec
	Run  string // default: the lifecycle's name and a number
	Data json.RawMessage

	place     Place // default: the runtime's
	parent    string
	inherited json.RawMessage
	receipt   *store.Receipt
}

// Start creates a run and advances it to its first pause.
// A start that the lifecycle turns down leaves no run behind.
func (r *Runtime) Start(ctx context.Context, l Launch) (Report, error) {
	l.place = cmp.Or(l.place, r.Place)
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
	if err := core.CheckID(l.Run); err != nil {
		return Report{}, err
	}
	taken := takenError{core.Errorf(Invalid, "choose another --id, or see `machine status "+l.Run+"`", "run %s already exists", l.Run)}
	if row, err := r.store.Run(l.Run); err != nil {
		return Report{}, err
	} else if row != nil {
		return Report{}, taken
	}
	r.SetAway(l.Run, "") // a prune that was cut short may have left that
	if files, _ := os.ReadDir(r.RunDir(l.Run)); len(files) > 0 {
		return Report{}, takenError{core.Errorf(Invalid, "choose another --id, or move that folder away",
			"%s holds the files of an earlier run %s, which the store does not have", r.RunDir(l.Run), l.Run)}
	}
	a := &advance{Runtime: r, lifecycle: l.Spec, receipt: l.receipt, site: r.siteAt(cmp.Or(l.place.Root, l.place.Dir), r.home())}
	if l.receipt != nil {
		l.receipt.Value = l.Run
	}
	first, entry, err := a.decide(Input{Kind: Start, Origin: &Origin{Run: l.Run, Dir: l.place.workDir(), Parent: l.parent, Inherited: l.inherited}, Source: l.Spec.Source.Address, Data: l.Data})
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
	defer a.release(ctx)
	if err := a.commit(first, entry, also); errors.Is(err, store.ErrExists) {
		return Report{}, taken
	} else if err != nil {
		return Report{}, err
	}
	return a.finish(a.proceed(ctx))
}

// asID is name if ids can be made of it.
func asID(name string) string {
	if len(name) > 80 || core.CheckID(name) != nil {
		return "run"
	}
	return name
}
