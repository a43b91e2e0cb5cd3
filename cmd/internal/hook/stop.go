package hook

import (
	"fmt"
	"strings"
	"time"

	"github.com/machine/machine/machine"
)

const defaultMaxBlocks = 5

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
		return len(r.WaitingFor) == 0 && (r.View.Await == nil || !r.View.Await.Pause)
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
		if !r.own || k.app.Getenv("MACHINE_STAGE") != "" && k.app.Getenv("MACHINE_RUN") == r.Run {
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
