package hook

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/machine/machine/machine"
)

const (
	defaultMaxBlocks = 5
	// stepPatience is well inside the timeout of a hook.
	stepPatience = 15 * time.Second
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
		return len(r.WaitingFor) == 0 && (r.View.Await == nil || !r.View.Await.Pause)
	case machine.Interrupted:
		return !r.NeedsConsent() && r.Work != nil && r.Work.Error == ""
	}
	return false
}

// isBeingStepped reports whether a command of this conversation is at work on r, and no person's approval.
func (r *run) isBeingStepped() bool {
	return r.own && r.Phase == machine.Running && r.Approval == nil && r.Work != nil && r.Work.Task != machine.Approving
}

// awaitSteps gives running steps a while to end, and lists the runs of those that have not.
func (k *hook) awaitSteps() (running []*run) {
	end := time.Now().Add(stepPatience)
	for _, r := range k.unfinished() {
		for r.isBeingStepped() && time.Now().Before(end) {
			time.Sleep(stepPatience / 100)
			if report, err := r.repo.Status(r.Run); err == nil {
				r.Report = report
			}
		}
		if r.isBeingStepped() {
			running = append(running, r)
		}
	}
	return running
}

func (k *hook) stop() verdict {
	// The harness wakes the conversation when its subagent is done.
	if slices.ContainsFunc(k.Background, func(t backgroundTask) bool { return t.Type == "subagent" && t.Status == "running" }) {
		return verdict{}
	}
	// Stopping would end the step. Its own timeout is the bound.
	if running := k.awaitSteps(); running != nil {
		return verdict{objection: "Do not stop yet: your step of " + running[0].Run + " is still running its checks, and would be cut off. " +
			"Wait for what that command prints."}
	}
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
