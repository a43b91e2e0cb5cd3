package app

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/effects"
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
		ids, err := p.choose(r)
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
	if out.Pruned = append(out.Pruned, id); p.DryRun {
		return nil
	}
	if err := remains.Remove(ctx); err != nil {
		return err
	}
	return r.Prune(ctx, id)
}

func (p Pruning) choose(r *machine.Runtime) ([]string, error) {
	if len(p.Runs) == 0 {
		return r.Prunable(p.Age)
	}
	ended, err := r.Prunable(0)
	for _, id := range p.Runs {
		if _, unknown := r.Status(id); machine.CodeOf(unknown) == machine.Invalid {
			return nil, unknown
		} else if err == nil && !slices.Contains(ended, id) && !r.Damaged(id) {
			return nil, refused("`machine status "+id+"` shows the ways on", "run %s, or the run that started it, has not ended", id)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(p.Runs))), err
}
