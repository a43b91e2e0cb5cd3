package harness

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/machine/machine/effects/returns"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

const (
	defaultMaxBlocks = 5
	// recentRuns is how far back the run is sought that a return block is about.
	recentRuns = 100
)

// isHeldBy reports whether r waits for this conversation and for nobody else.
func (k *hook) isHeldBy(r *run) bool {
	idle := time.Duration(r.View.Hooks.IdleSeconds) * time.Second
	if !r.own || idle > 0 && k.now.Sub(r.Updated) > idle {
		return false
	}
	switch r.Phase {
	case machine.Waiting:
		return !r.View.MayStop
	case machine.Awaiting:
		return len(r.WaitingFor) == 0
	case machine.Interrupted:
		return !r.NeedsConsent() && r.Work != nil && r.Work.Error == ""
	}
	return false
}

func (k *hook) stop() verdict {
	var held []*run
	var notices []string
	for _, r := range k.unfinished() {
		// A driver hands out one stage at a time, and has bounds of its own.
		if !r.own || os.Getenv("MACHINE_STAGE") != "" && os.Getenv("MACHINE_RUN") == r.Run {
			continue
		}
		wanted := k.isHeldBy(r) && !(r.View.Hooks.OncePerTurn && k.Prolonged)
		switch block, spent := k.count(r, wanted, func(n *note) *tally { return &n.Stops }); {
		case block:
			held = append(held, r)
			notices = append(notices, r.standing()+", so the agent goes on.")
		case spent:
			notices = append(notices, fmt.Sprintf("%s. The agent was sent back %d times, and is now let go.", r.standing(), r.maxBlocks()))
		}
	}
	if held != nil {
		return verdict{objection: describe("Do not stop yet: a run waits for you.", held), notice: strings.Join(notices, "\n")}
	}
	if v := k.checkReturn(); v != (verdict{}) {
		return v
	}
	return verdict{notice: strings.Join(notices, "\n")}
}

func (r *run) maxBlocks() int {
	if n := r.View.Hooks.MaxBlocks; n != nil {
		return *n
	}
	return defaultMaxBlocks
}

// count grants a block that is wanted while the bound lasts, and reports the moment it is spent.
// No move of the run starts the count again. A stop that needs no block does, and so
// does a new turn after a release, once the run has been stepped again.
func (k *hook) count(r *run, wanted bool, of func(*note) *tally) (block, spent bool) {
	err := r.amend(func(n *note) {
		t := of(n)
		if !wanted || r.maxBlocks() <= 0 {
			*t = tally{}
			return
		}
		if t.Session != k.Session || t.Released != 0 && t.Released != r.Seq && !k.Prolonged {
			*t = tally{Session: k.Session}
		}
		if block = t.Blocks < r.maxBlocks(); block {
			t.Blocks++
		} else if spent = t.Released == 0; spent {
			t.Released = r.Seq
		}
	})
	if err != nil { // a block that is not counted would have no bound
		k.warn(err)
		return false, false
	}
	return block, spent
}

// checkReturn checks the block that a worker ends with, if its fence is that of one of its runs.
func (k *hook) checkReturn() verdict {
	blocks := labelledBlocks(k.lastWords())
	if len(blocks) == 0 {
		return verdict{}
	}
	var first *run
	var faults spec.Errors
	var tried []string
	for _, repo := range k.repos {
		for _, r := range slices.Concat(repo.runs, k.list(repo, machine.Filter{Limit: recentRuns})) {
			block, found := blocks[r.View.Fence]
			if !found || !r.own || slices.Contains(tried, r.Spec) {
				continue
			}
			tried = append(tried, r.Spec)
			errs := k.misfits(r, block)
			if errs == nil {
				k.count(r, false, func(n *note) *tally { return &n.Returns })
				return verdict{}
			}
			if first == nil {
				first, faults = r, errs
			}
		}
	}
	if first == nil {
		return verdict{}
	}
	problem := fmt.Sprintf("The %s block does not fit the format of %s:\n%v", first.View.Fence, first.Lifecycle, faults)
	switch block, spent := k.count(first, true, func(n *note) *tally { return &n.Returns }); {
	case block:
		return verdict{objection: problem + "\nGive it again, as `machine return RUN` prints it once the run has ended."}
	case spent:
		return verdict{notice: problem}
	}
	return verdict{}
}

// misfits lists what is wrong with a block by the format that r has pinned.
func (k *hook) misfits(r *run, block string) spec.Errors {
	sp, err := r.repo.Pinned(r.Spec)
	if err != nil {
		k.warn(err)
		return nil
	}
	// Other roles may share the fence. Where the conversation plays them too, the key tells whose block it is.
	coordinates := slices.ContainsFunc(k.unfinished(), func(other *run) bool { return other.own && other.Lifecycle != r.Lifecycle })
	if coordinates && !strings.Contains(block, "\n"+sp.Format.Key+":") {
		return nil
	}
	_, _, err = returns.Check(sp, []byte(block))
	errs, misfit := errors.AsType[spec.Errors](err)
	if err != nil && !misfit {
		k.warn(err)
	}
	return errs
}

// labelledBlocks gives, by label, the text from the last fence that opens a record.
// Most replies have none, and then cost no look at finished runs.
func labelledBlocks(text string) map[string]string {
	blocks := map[string]string{}
	for rest := text; rest != ""; {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		line = strings.TrimSpace(line)
		label := strings.TrimSpace(strings.TrimLeft(line, "`~"))
		if label == "" || !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
			continue
		}
		marks := strings.TrimSpace(strings.TrimSuffix(line, label))
		body, _, _ := strings.Cut(rest, marks)
		if start, _, _ := strings.Cut(strings.TrimSpace(body), " "); strings.Contains(start, ":") || strings.HasPrefix(start, "{") || strings.Contains(label, "-") {
			blocks[label] = line + "\n" + body + "\n" + marks + "\n"
		}
	}
	return blocks
}
