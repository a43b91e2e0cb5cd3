package machine

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/machine/machine/machine/internal/coord"
	"github.com/machine/machine/machine/internal/store"
	"github.com/machine/machine/spec"
)

// maxDepth bounds runs that start or step each other within one command.
const maxDepth = 16

// storeHandlers are the effects on the store itself.
func (r *Runtime) storeHandlers() map[string]Handler {
	return map[string]Handler{
		"claim.give":    coordinated(r, coord.Coordinator.Give),
		"claim.numbers": coordinated(r, coord.Coordinator.Numbers),
		"claim.release": coordinated(r, coord.Coordinator.Release),
		"claim.take":    coordinated(r, coord.Coordinator.Take),
		"id.next":       coordinated(r, coord.Coordinator.Next),
		"run.query":     coordinated(r, coord.Coordinator.Query),
		"run.settings":  Func(r.runSettings),
		"run.start":     Func(r.runStart),
		"run.step":      Func(r.runStep),
	}
}

func coordinated[With, Out any](r *Runtime, f func(coord.Coordinator, coord.Asker, With) (Out, error)) Handler {
	return Func(func(_ context.Context, req Request, with With) (Out, error) {
		req.asker.Run, req.asker.Key = req.Run, req.Key
		return f(r.coordinator(), req.asker, with)
	})
}

type lifecycleArgs struct{ Lifecycle, Dir string }

type childArgs struct {
	lifecycleArgs
	ID             string
	Args, Settings json.RawMessage
	MayRefuse      bool `json:"may_refuse"`
}

func (r *Runtime) runStart(ctx context.Context, req Request, with childArgs) (coord.RunInfo, error) {
	report, err := r.onOtherRun(ctx, req, func(receipt *store.Receipt) (Report, error) {
		sp, place, err := r.childSpec(req, with.lifecycleArgs, with.Settings)
		if err != nil {
			return Report{}, err
		}
		return r.Start(ctx, Launch{Spec: sp, Run: with.ID, Data: with.Args, place: place, parent: req.Run, inherited: with.Settings, receipt: receipt})
	})
	if report.Run != "" && CodeOf(err) == Refused { // it refused on the way, but it did start
		err = nil
	}
	if code := CodeOf(err); with.MayRefuse && report.Run == "" && (code == Refused || code == Invalid) {
		return coord.RunInfo{Refusal: err.Error(), Invalid: code == Invalid}, nil
	}
	return coord.InfoOf(report.Snapshot), err
}

type settingsOut struct {
	Settings json.RawMessage `json:"settings"`
}

func (r *Runtime) runSettings(_ context.Context, req Request, with lifecycleArgs) (settingsOut, error) {
	sp, _, err := r.childSpec(req, with, nil)
	if err != nil {
		return settingsOut{}, err
	}
	return settingsOut{sp.Settings}, nil
}

func (r *Runtime) childSpec(req Request, with lifecycleArgs, settings json.RawMessage) (*spec.Spec, Place, error) {
	place, err := Locate(req.Path(with.Dir), r.Place.State)
	if err != nil {
		return nil, place, err
	}
	src, err := place.Find(with.Lifecycle)
	if err == nil && settings != nil {
		src, err = src.WithSettings(settings)
	}
	if err != nil {
		return nil, place, err
	}
	sp, err := r.Load(src)
	return sp, place, err
}

type eventArgs struct {
	ID, Event string
	Args      json.RawMessage
}

func (r *Runtime) runStep(ctx context.Context, req Request, with eventArgs) (coord.RunInfo, error) {
	if with.ID == req.Run {
		return coord.RunInfo{}, fmt.Errorf("run %s cannot step itself", req.Run)
	}
	report, err := r.onOtherRun(ctx, req, func(receipt *store.Receipt) (Report, error) {
		in := Input{Kind: Event, Event: with.Event, Data: with.Args}
		if with.Event == "" {
			in.Kind = Resume
		}
		receipt.Value = with.ID
		return r.Send(ctx, Command{Run: with.ID, Input: in, receipt: receipt})
	})
	info := coord.InfoOf(report.Snapshot)
	if CodeOf(err) == Refused {
		info.Refusal, err = err.Error(), nil
	}
	return info, err
}

// onOtherRun gives a command once. Its receipt is stored with the other run's
// first new entry, so a retry that finds one only resumes that run.
func (r *Runtime) onOtherRun(ctx context.Context, req Request, command func(*store.Receipt) (Report, error)) (Report, error) {
	if r.depth >= maxDepth {
		return Report{}, fmt.Errorf("runs are nested deeper than the limit of %d", maxDepth)
	}
	r.depth++
	defer func() { r.depth-- }()
	other, err := r.store.Receipt(req.Key)
	if err != nil {
		return Report{}, err
	}
	if row, err := r.store.Run(other); err != nil {
		return Report{}, err
	} else if row == nil {
		return command(&store.Receipt{Key: req.Key, Run: req.Run})
	}
	return r.Send(ctx, Command{Run: other, Input: Input{Kind: Resume}})
}
