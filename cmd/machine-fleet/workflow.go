package main

import (
	"errors"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/machine/machine/cmd/internal/drive"
	"github.com/machine/machine/machine"
)

// Running workflows are replayed by this code, so a change to what it asks of Temporal needs workflow.GetVersion.

const (
	workflowName = "machine-run"
	legName      = "leg"
	resumeSignal = "resume"
	decideUpdate = "decide"
	problemMemo  = "problem"

	longestLeg   = 24 * time.Hour
	mostAttempts = 15
	firstLook    = 30 * time.Second // at what a run awaits; then twice as long each time
	slowestLook  = 15 * time.Minute
)

// Why a leg ends, besides the reasons of a drive.
const (
	onward    = "onward"    // the next leg can follow at once
	contended = "contended" // another landing came first, so the leg is to be done again
	taken     = "taken"     // a person holds the run
	tied      = "tied"      // the run cannot leave the host, so the leg's work is dropped
	refused   = "refused"   // its ref fails the replay, or its start was turned down
	failed    = "failed"    // every attempt has
	cancelled = "cancelled"
	gone      = "gone" // the remote has no such run of this fleet
)

// An order is all that a workflow knows of its run.
type order struct {
	Fleet, Run string
	Hosts      string // the label of those that may work on it
	Leg        int    // the number of the last
	Stop       string // why that ended; "" to go on at once
}

// A leg is what an activity is asked to do. With neither a decision nor Cancel, it does what the run needs next.
type leg struct {
	Run      string
	Number   int
	Decision *decision
	Cancel   bool
}

// A decision is signed for a run whose journal has the hash Head.
type decision struct {
	Head  string
	Input machine.Input
}

// An outcome is how a leg has ended.
type outcome struct {
	Leg     int // its number, or a later one's that came first
	Stop    string
	Problem string         // for a stop that the run's ref does not show
	Verdict *machine.Error // why a decision did not go through
}

// A flow is the workflow of one run.
type flow struct {
	order
	heartbeat time.Duration
	problem   string
	look      time.Duration
	resumed   bool
	decision  *decision // that has yet to be given to a leg
	deciding  bool      // someone waits for verdict
	verdict   *outcome
	recall    workflow.CancelFunc // takes the latest leg out of its queue
}

// runFlow takes legs until the run ends. Between them it holds no host.
func (h *host) runFlow(ctx workflow.Context, o order) (outcome, error) {
	f := &flow{order: o}
	if err := workflow.SideEffect(ctx, func(workflow.Context) any { return h.heartbeat }).Get(&f.heartbeat); err != nil {
		return outcome{}, err
	}
	if err := f.listen(ctx); err != nil {
		return outcome{}, err
	}
	for f.Stop != drive.Final && f.Stop != gone {
		if f.rest(ctx); ctx.Err() != nil {
			return f.cancel(ctx)
		} else if workflow.GetInfo(ctx).GetContinueAsNewSuggested() && !f.deciding {
			f.Stop = ""
			return outcome{}, workflow.NewContinueAsNewError(ctx, workflowName, f.order)
		}
		next := leg{Decision: f.decision}
		f.decision, f.resumed = nil, false
		out := f.take(ctx, next)
		if f.deciding && (f.decision == nil || f.Stop == drive.Final || f.Stop == gone) && f.Stop != contended {
			f.verdict = &out
		}
	}
	return outcome{Leg: f.Leg, Stop: f.Stop}, workflow.Await(ctx, func() bool { return workflow.AllHandlersFinished(ctx) })
}

func (f *flow) listen(ctx workflow.Context) error {
	workflow.Go(ctx, func(ctx workflow.Context) {
		var hosts string
		for signals := workflow.GetSignalChannel(ctx, resumeSignal); signals.Receive(ctx, &hosts); {
			if hosts != f.Hosts && f.recall != nil {
				f.recall()
			}
			f.Hosts, f.resumed = hosts, true
		}
	})
	return workflow.SetUpdateHandlerWithOptions(ctx, decideUpdate, func(ctx workflow.Context, d decision) (outcome, error) {
		f.decision, f.deciding, f.verdict = &d, true, nil
		defer func() { f.deciding = false }()
		if err := workflow.Await(ctx, func() bool { return f.verdict != nil }); err != nil {
			return outcome{}, err
		}
		return *f.verdict, nil
	}, workflow.UpdateHandlerOptions{Validator: func(decision) error {
		if f.deciding {
			return errors.New("another decision on it is being carried out")
		}
		return nil
	}})
}

// rest returns when there is reason for a leg, or the workflow is cancelled.
func (f *flow) rest(ctx workflow.Context) {
	called := func() bool { return f.resumed || f.decision != nil }
	if f.Stop == drive.Awaiting {
		f.look = min(max(2*f.look, firstLook), slowestLook)
		workflow.AwaitWithTimeout(ctx, f.look, called) // its error is that of ctx
	} else if f.look = 0; f.Stop != "" && f.Stop != onward && f.Stop != contended {
		workflow.Await(ctx, called)
	}
}

// take has some host do a leg. Temporal tries it again if that host fails or falls silent.
func (f *flow) take(ctx workflow.Context, l leg) (out outcome) {
	f.Leg++
	l.Run, l.Number = f.Run, f.Leg
	var priority temporal.Priority
	if l.Decision != nil || l.Cancel || f.Stop == contended {
		priority.PriorityKey = 1 // a person waits for it
	}
	var queued workflow.Context
	queued, f.recall = workflow.WithCancel(ctx)
	err := workflow.ExecuteActivity(workflow.WithActivityOptions(queued, workflow.ActivityOptions{
		TaskQueue: legQueue(f.Fleet, f.Hosts), StartToCloseTimeout: longestLeg, HeartbeatTimeout: f.heartbeat, WaitForCancellation: true,
		Priority:    priority,
		RetryPolicy: &temporal.RetryPolicy{InitialInterval: time.Second, BackoffCoefficient: 1.6, MaximumInterval: time.Minute, MaximumAttempts: mostAttempts},
	}), legName, l).Get(ctx, &out)
	if err != nil && queued.Err() != nil && ctx.Err() == nil { // it is for other hosts now
		f.resumed = false
		return f.take(ctx, l)
	} else if err != nil {
		out = outcome{Stop: failed, Problem: causeOf(err)}
	}
	f.Leg, f.Stop = max(f.Leg, out.Leg), out.Stop
	if out.Problem != f.problem && ctx.Err() == nil {
		f.problem = out.Problem
		workflow.UpsertMemo(ctx, map[string]any{problemMemo: f.problem}) // a string always encodes
	}
	return out
}

func causeOf(err error) string {
	if known, is := errors.AsType[*temporal.ApplicationError](err); is {
		return known.Message()
	} else if _, is := errors.AsType[*temporal.TimeoutError](err); is {
		return "its host fell silent"
	}
	return err.Error()
}

// cancel takes one more leg, to end the run.
func (f *flow) cancel(ctx workflow.Context) (outcome, error) {
	last, _ := workflow.NewDisconnectedContext(ctx)
	for f.take(last, leg{Cancel: true}); f.Stop == onward || f.Stop == contended; {
		f.take(last, leg{Cancel: true})
	}
	return outcome{}, ctx.Err()
}
