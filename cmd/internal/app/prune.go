package app

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/effects"
	"github.com/machine/machine/effects/travel"
	"github.com/machine/machine/machine"
)

// A Pruning says which runs to remove.
type Pruning struct {
	Runs   []string      // finished or damaged ones; with none, all that are old enough
	Age    time.Duration // since a run ended
	Saved  bool          // also those that hold saved work
	DryRun bool
}

// Prune removes runs, and what they left behind.
func (a App) Prune(ctx context.Context, p Pruning) (*view.Pruned, error) {
	return withRuntime(a, func(r *machine.Runtime) (*view.Pruned, error) {
		ids, err := p.choose(ctx, r)
		if err == nil && exists(filepath.Join(r.Place.Root, ".git")) {
			err = a.needGit(ctx)
		}
		if err != nil {
			return nil, err
		}
		out := &view.Pruned{Pruned: []string{}, Kept: []view.KeptRun{}, DryRun: p.DryRun}
		for _, id := range ids {
			if err := p.take(ctx, r, id, out); err != nil {
				return nil, err
			}
		}
		if len(p.Runs) == 0 && !p.DryRun {
			if err := effects.PruneShared(ctx, r.Place.Root, r.Place.State, p.Age); err != nil {
				return nil, err
			}
		}
		if len(out.Pruned) > 0 && !p.DryRun {
			if err := r.Compact(); err != nil {
				return nil, err
			}
		}
		return out, nil
	})
}

func (p Pruning) take(ctx context.Context, r *machine.Runtime, id string, out *view.Pruned) error {
	remains, err := effects.FindRemains(ctx, cmp.Or(r.Place.Root, r.Place.Dir), id, r.RunDir(id))
	if err != nil {
		return err
	} else if remains.Saved != nil && !p.Saved {
		out.Kept = append(out.Kept, view.KeptRun{Run: id, Saved: remains.Saved})
		return nil
	}
	if err := p.takeRef(ctx, r, id); err != nil { // the run stays, so that the next prune tries again
		out.Kept = append(out.Kept, view.KeptRun{Run: id, Saved: []string{}, Problem: err.Error()})
		return nil
	}
	if out.Pruned = append(out.Pruned, id); p.DryRun {
		return nil
	}
	if err := remains.Remove(ctx); err != nil {
		return err
	}
	return r.Prune(ctx, id)
}

// takeRef removes the remote's copy of a run that has ended here, unless someone else has gone on with that.
func (p Pruning) takeRef(ctx context.Context, r *machine.Runtime, id string) error {
	report, _ := r.Status(id) // a damaged run leaves its ref
	if report.Phase != machine.Final || p.DryRun {
		return nil
	}
	t, ours, err := travel.Held(ctx, r, id)
	if err != nil || ours == nil {
		return err
	}
	now, err := t.Find(ctx, id)
	if err != nil || now == nil || now.Commit != ours.Commit && now.Head != ours.Head {
		return err
	} else if now.Commit != ours.Commit && now.Phase != machine.Final {
		return nil
	}
	return t.Remove(ctx, now)
}

// PruneRemote removes the refs of runs that have ended on the remote.
func (a App) PruneRemote(ctx context.Context, p Pruning) (*view.Pruned, error) {
	return WithRemote(ctx, a, func(t *travel.Remote) (*view.Pruned, error) {
		parcels, _, err := t.List(ctx)
		if err != nil {
			return nil, err
		}
		for _, id := range p.Runs {
			if i := slices.IndexFunc(parcels, func(o *travel.Parcel) bool { return o.Run == id }); i < 0 {
				return nil, Invalid("%s has no run %s", t.Name, id)
			} else if parcels[i].Phase != machine.Final {
				return nil, refused("`machine pull "+id+"` takes it, to end it here", "run %s has not ended on %s", id, t.Name)
			}
		}
		now, _ := a.Clock() // opening the store has tried it
		out := &view.Pruned{Pruned: []string{}, Kept: []view.KeptRun{}, DryRun: p.DryRun}
		for _, parcel := range parcels {
			old := len(p.Runs) == 0 && (p.Age == 0 || now().Sub(parcel.Updated) >= p.Age)
			if parcel.Phase != machine.Final || !old && !slices.Contains(p.Runs, parcel.Run) {
				continue
			}
			if has, err := t.HasFiles(ctx, parcel); err != nil {
				return out, err
			} else if has && !p.Saved {
				out.Kept = append(out.Kept, view.KeptRun{Run: parcel.Run, Saved: []string{"files that only its ref has, which `machine pull " + parcel.Run + "` brings"}})
				continue
			}
			if !p.DryRun {
				if err := t.Remove(ctx, parcel); err != nil {
					return out, err
				}
			}
			out.Pruned = append(out.Pruned, parcel.Run)
		}
		return out, nil
	})
}

func (p Pruning) choose(ctx context.Context, r *machine.Runtime) ([]string, error) {
	if len(p.Runs) == 0 {
		return r.Prunable(p.Age)
	}
	ended, err := r.Prunable(0)
	for _, id := range p.Runs {
		if report, unknown := r.Status(id); machine.CodeOf(unknown) == machine.Invalid {
			return nil, unknown
		} else if err == nil && !slices.Contains(ended, id) && !r.Damaged(id) && report.Away == "" {
			return nil, refused("`machine status "+id+"` shows the ways on", "run %s, or the run that started it, has not ended", id)
		} else if report.Away != "" && report.Phase != machine.Final && !travel.Delivered(ctx, r, report.Snapshot) {
			return nil, refused("`machine push "+id+"` finishes it", "the push of run %s was cut short, so this may be its only copy", id)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(p.Runs))), err
}
