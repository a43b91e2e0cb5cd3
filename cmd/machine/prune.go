package main

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/machine/machine/effects"
	"github.com/machine/machine/machine"
)

type pruneCmd struct {
	IDs    []string `arg:"" optional:"" name:"run" sep:"none" help:"Finished or damaged runs, of any age. Default: all that are old enough."`
	Days   uint16   `default:"30" placeholder:"N" help:"How long ago a run must have ended; 0 takes all. Default: 30."`
	Saved  bool     `help:"Also take runs that hold discarded changes or a worktree's ignored files, and delete those."`
	DryRun bool     `short:"n" help:"Only list what would go."`
}

func (pruneCmd) Help() string {
	return `Removes the journal, the output and the evidence refs of each run, so export first what you may want to audit. Branches and worktrees stay. Other runs can no longer see a pruned run.

Example:

	machine prune --days 7 --dry-run`
}

type keptRun struct {
	Run   string   `json:"run"`
	Saved []string `json:"saved"`
}

func (c pruneCmd) Run(a *app) error {
	r, err := a.runtime()
	if err != nil {
		return err
	}
	ids, err := c.choose(r)
	if err != nil {
		return err
	}
	pruned, kept := []string{}, []keptRun{}
	for _, id := range ids {
		remains, err := effects.FindRemains(a.ctx, cmp.Or(r.Place.Root, r.Place.Dir), id, r.RunDir(id))
		if err != nil {
			return err
		}
		if remains.Saved != nil && !c.Saved {
			kept = append(kept, keptRun{id, remains.Saved})
			continue
		}
		if !c.DryRun {
			if err := remains.Remove(a.ctx); err != nil {
				return err
			}
			if err := r.Prune(a.ctx, id); err != nil {
				return err
			}
		}
		pruned = append(pruned, id)
	}
	if len(pruned) > 0 && !c.DryRun {
		if err := r.Compact(); err != nil {
			return err
		}
	}
	if a.json {
		a.printJSON(struct {
			Pruned []string  `json:"pruned"`
			Kept   []keptRun `json:"kept"`
			DryRun bool      `json:"dry_run"`
		}{pruned, kept, c.DryRun})
		return nil
	}
	for _, k := range kept {
		a.say("kept %s, which holds saved work (--saved deletes it): %s", k.Run, strings.Join(k.Saved, ", "))
	}
	a.say("%s: %s", map[bool]string{false: "pruned", true: "would prune"}[c.DryRun], cmp.Or(strings.Join(pruned, " "), "nothing"))
	return nil
}

func (c pruneCmd) choose(r *machine.Runtime) ([]string, error) {
	if len(c.IDs) == 0 {
		return r.Prunable(time.Duration(c.Days) * 24 * time.Hour)
	}
	ended, err := r.Prunable(0)
	for _, id := range c.IDs {
		if _, unknown := r.Status(id); machine.CodeOf(unknown) == machine.Invalid {
			return nil, unknown
		} else if err == nil && !slices.Contains(ended, id) && !r.Damaged(id) {
			return nil, refused("`machine status "+id+"` shows the ways on", "run %s, or the run that started it, has not ended", id)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(c.IDs))), err
}
