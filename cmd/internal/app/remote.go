package app

import (
	"context"
	"encoding/json"

	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/effects"
	"github.com/machine/machine/effects/travel"
	"github.com/machine/machine/machine"
)

// WithRemote calls f with the remote that the caller's runs are handed to.
func WithRemote[T any](ctx context.Context, a App, f func(*travel.Remote) (T, error)) (T, error) {
	return withRuntime(a, func(r *machine.Runtime) (none T, err error) {
		if err := a.needGit(ctx); err != nil {
			return none, err
		}
		t, err := travel.Open(ctx, r)
		if err != nil {
			return none, err
		}
		return f(t)
	})
}

// Push hands a run to the remote.
func (a App) Push(ctx context.Context, run string, trust []string) (*view.Pushed, error) {
	return WithRemote(ctx, a, func(t *travel.Remote) (*view.Pushed, error) {
		p, err := t.Push(ctx, run, trust)
		if err != nil {
			return nil, err
		}
		return &view.Pushed{Parcel: view.NewParcel(p), Remote: t.Name}, nil
	})
}

// Pull takes a run from the remote.
func (a App) Pull(ctx context.Context, run string, how travel.Pulling) (*view.Run, error) {
	return WithRemote(ctx, a, func(t *travel.Remote) (*view.Run, error) {
		report, err := t.Pull(ctx, run, how)
		return show(t.Runtime, report, err), err
	})
}

// RemoteRuns lists the unfinished runs on the remote, or all, by what their labels say.
func (a App) RemoteRuns(ctx context.Context, all bool) (*view.Parcels, error) {
	return WithRemote(ctx, a, func(t *travel.Remote) (*view.Parcels, error) {
		parcels, unread, err := t.List(ctx)
		if err != nil {
			return nil, err
		}
		now, _ := a.Clock() // opening the store has tried it
		list := &view.Parcels{Remote: t.Name, Runs: []view.Parcel{}, All: all, Now: now()}
		for _, p := range parcels {
			if all || p.Phase != machine.Final {
				list.Runs = append(list.Runs, view.NewParcel(p))
			}
		}
		for _, why := range unread {
			list.Damaged = append(list.Damaged, why.Error())
		}
		return list, nil
	})
}

// withVerified calls f with a run of the remote, once that has been replayed.
func withVerified[T any](ctx context.Context, a App, run string, f func(*travel.Remote, *travel.Verified) (T, error)) (T, error) {
	return WithRemote(ctx, a, func(t *travel.Remote) (none T, err error) {
		p, err := t.Fetch(ctx, run)
		if err != nil {
			return none, err
		}
		v, err := t.Verify(ctx, p, nil)
		if err != nil {
			return none, err
		}
		return f(t, v)
	})
}

func reportOf(v *travel.Verified) machine.Report {
	report := machine.Report{Snapshot: v.Replayed.Snapshot}
	report.Phase, report.View.Ask = v.Phase, view.FromAfar(report.View.Ask, v.Run)
	return report
}

// RemoteStatus shows a run as the remote has it.
func (a App) RemoteStatus(ctx context.Context, run string) (*view.RemoteRun, error) {
	return withVerified(ctx, a, run, func(t *travel.Remote, v *travel.Verified) (*view.RemoteRun, error) {
		return view.NewRemoteRun(reportOf(v), t.Name, v.Parcel), nil
	})
}

// RemoteDiff is [App.Diff] for a run as the remote has it.
func (a App) RemoteDiff(ctx context.Context, run string, sinceReview bool) (effects.Diff, error) {
	return withVerified(ctx, a, run, func(t *travel.Remote, v *travel.Verified) (none effects.Diff, err error) {
		change, err := changeOf(t.Runtime, reportOf(v), v.Replayed.Entries)
		if err == nil {
			change, err = t.Work(ctx, v, change)
		}
		if err != nil {
			return none, err
		} else if sinceReview && change.Reviewed.Tree == "" {
			return none, unreviewed(run)
		}
		return effects.FindDiff(ctx, change, sinceReview)
	})
}

// A Signed decision is on a run of the remote, and has yet to be carried out.
type Signed struct {
	On    *travel.Parcel
	Input machine.Input
}

// SignRemote has a person sign a decision on a run of the remote, and gives it to deliver.
func SignRemote[T any](ctx context.Context, a App, run string, in machine.Input, by Authority, deliver func(*travel.Remote, Signed) (T, error)) (T, error) {
	return withVerified(ctx, a, run, func(t *travel.Remote, v *travel.Verified) (none T, err error) {
		if v.Holder != "" {
			return none, refused("", "%s holds run %s, which may have gone on since it was pushed; it can be decided from here once it is released", v.Holder, run)
		}
		now, _ := a.Clock() // opening the store has tried it
		in.Time = now()
		report := reportOf(v)
		if by.Seq != nil && *by.Seq != report.Seq {
			return none, moved(report, *by.Seq)
		} else if _, err := v.Sign(ctx, in, nil); err != nil {
			return none, err
		} else if by.Key == "" {
			return none, refused("give --key FILE", "the spec of run %s has approvers, so %s needs a signature", run, in.Kind)
		}
		subject := view.Question(report.Snapshot, signedFields(t.Runtime, report.Snapshot), in.Data)
		signer, err := a.authorize(ctx, &Decision{Subject: subject, input: in, report: report, ready: true}, by)
		if err == nil {
			in, err = v.Sign(ctx, in, signer)
		}
		if err != nil {
			return none, err
		}
		return deliver(t, Signed{v.Parcel, in})
	})
}

// DecideRemote signs a decision, and leaves it with the run on the remote.
func (a App) DecideRemote(ctx context.Context, run string, kind machine.InputKind, data json.RawMessage, by Authority) (*view.Pushed, error) {
	return SignRemote(ctx, a, run, machine.Input{Kind: kind, Data: data}, by, func(t *travel.Remote, s Signed) (*view.Pushed, error) {
		l := s.On.Label
		l.Decision = &s.Input
		p, err := t.Relabel(ctx, s.On, l)
		if err != nil {
			return nil, err
		}
		return &view.Pushed{Parcel: view.NewParcel(p), Remote: t.Name}, nil
	})
}
