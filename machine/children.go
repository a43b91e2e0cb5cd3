package machine

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/machine/machine/machine/internal/store"
)

// maxDepth bounds runs that start or step each other within one command.
const maxDepth = 16

// storeHandlers are the effects on the store itself.
func (r *Runtime) storeHandlers() map[string]Handler {
	return map[string]Handler{
		"claim.give":    Func(r.claimGive),
		"claim.numbers": Func(r.claimNumbers),
		"claim.release": Func(r.claimRelease),
		"claim.take":    Func(r.claimTake),
		"id.next":       Func(r.idNext),
		"run.query": Func(func(_ context.Context, req Request, q runQuery) (runList, error) {
			return r.query(req.Run, q)
		}),
		"run.start": Func(r.runStart),
		"run.step":  Func(r.runStep),
	}
}

type runInfo struct {
	ID          string          `json:"id"`
	Lifecycle   string          `json:"lifecycle"`
	State       string          `json:"state"`
	Phase       Phase           `json:"phase"`
	Started     string          `json:"started"`
	Updated     string          `json:"updated"`
	UpdatedUnix int64           `json:"updated_unix"`
	Parent      string          `json:"parent,omitempty"`
	Owner       string          `json:"owner,omitempty"`
	Args        json.RawMessage `json:"args,omitempty"`
	Summary     json.RawMessage `json:"summary,omitempty"`
	Returns     json.RawMessage `json:"returns,omitempty"`
	Refusal     string          `json:"refusal,omitempty"`
	Invalid     bool            `json:"invalid,omitempty"`
}

func infoOf(s Snapshot) runInfo {
	return runInfo{ID: s.Run, Lifecycle: s.Lifecycle, State: s.Node.State, Phase: s.Phase,
		Started: s.Started.Format(time.RFC3339), Updated: s.Updated.Format(time.RFC3339), UpdatedUnix: s.Updated.Unix(),
		Parent: s.Parent, Owner: s.Owner, Args: s.Input, Summary: s.View.Summary, Returns: s.View.Returns}
}

type childArgs struct {
	Lifecycle, ID, Dir string
	Args, Settings     json.RawMessage
	MayRefuse          bool `json:"may_refuse"`
}

func (r *Runtime) runStart(ctx context.Context, req Request, with childArgs) (runInfo, error) {
	report, err := r.onOtherRun(ctx, req, func(receipt *store.Receipt) (Report, error) {
		place, err := Locate(req.Path(with.Dir), r.Place.State)
		if err != nil {
			return Report{}, err
		}
		src, err := place.Find(with.Lifecycle)
		if err == nil && with.Settings != nil {
			src, err = src.WithSettings(with.Settings)
		}
		if err != nil {
			return Report{}, err
		}
		sp, err := r.Load(src)
		if err != nil {
			return Report{}, err
		}
		return r.Start(ctx, Launch{Spec: sp, Run: with.ID, Data: with.Args, dir: place.Dir, parent: req.Run, inherited: with.Settings, receipt: receipt})
	})
	if report.Run != "" && CodeOf(err) == Refused { // it refused on the way, but it did start
		err = nil
	}
	if code := CodeOf(err); with.MayRefuse && report.Run == "" && (code == Refused || code == Invalid) {
		return runInfo{Refusal: err.Error(), Invalid: code == Invalid}, nil
	}
	return infoOf(report.Snapshot), err
}

type eventArgs struct {
	ID, Event string
	Args      json.RawMessage
}

func (r *Runtime) runStep(ctx context.Context, req Request, with eventArgs) (runInfo, error) {
	if with.ID == req.Run {
		return runInfo{}, fmt.Errorf("run %s cannot step itself", req.Run)
	}
	report, err := r.onOtherRun(ctx, req, func(receipt *store.Receipt) (Report, error) {
		in := Input{Kind: Event, Event: with.Event, Data: with.Args}
		if with.Event == "" {
			in.Kind = Resume
		}
		receipt.Value = with.ID
		return r.Send(ctx, Command{Run: with.ID, Input: in, receipt: receipt})
	})
	info := infoOf(report.Snapshot)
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
