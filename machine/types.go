package machine

import "github.com/machine/machine/machine/internal/core"

// A run.
type (
	// A Snapshot is all that a run's journal adds up to. The zero Snapshot is a run that has not started.
	Snapshot = core.Snapshot
	// An Origin is what is given about a run when it starts.
	Origin = core.Origin
	// A Site is where a run lives.
	Site = core.Site
	// A Rename says that what was in one folder is now in another.
	Rename = core.Rename
	// A Phase says what a run is waiting for.
	Phase = core.Phase
	// An Offer is an event or a decision that a run accepts where it is.
	Offer = core.Offer
	// A Next is a command that may follow.
	Next = core.Next
	// An Approval is a gate that a run has passed, and not waited for anyone since.
	Approval = core.Approval
	// A Fallback is a run as it was at its gate, while a tentative event is under way.
	Fallback = core.Fallback
	// Work is what a running or interrupted run is in the middle of.
	Work = core.Work
	// A Task is a kind of Work.
	Task = core.Task
	// An Intent is an effect that is about to run.
	Intent = core.Intent
)

// Its journal.
type (
	// An Input is all that [Step] learns of the world.
	Input = core.Input
	// An InputKind says what happened to a run.
	InputKind = core.InputKind
	// An Entry is one record of a journal: an input, and what was decided on it.
	Entry = core.Entry
	// A Move is an edge that was taken.
	Move = core.Move
	// A Signature is an approver's SSH signature of a decision.
	Signature = core.Signature
	// An Error is a failure that a caller may branch on.
	Error = core.Error
	// A Code says what kind of failure an Error is.
	Code = core.Code
)

// The phases, by what the run waits for.
const (
	Waiting     = core.Waiting     // an event
	Awaiting    = core.Awaiting    // other runs, or a claim
	AtGate      = core.AtGate      // a person
	Running     = core.Running     // an effect's result
	Interrupted = core.Interrupted // a bare step, after a crash or an error
	Final       = core.Final
)

// The tasks.
const (
	Arriving  = core.Arriving  // binding a gate, or showing a state
	Approving = core.Approving // binding a gate again
	Rejecting = core.Rejecting
	Executing = core.Executing // a handler or a state's body
)

// The kinds of input.
const (
	Start     = core.Start
	Event     = core.Event
	Approve   = core.Approve
	Reject    = core.Reject
	Resume    = core.Resume    // take up interrupted work
	Result    = core.Result    // the effect that was asked for has ended
	Wake      = core.Wake      // what the run awaited has come
	Constrain = core.Constrain // the operator limits drive
	Migrate   = core.Migrate   // the run moves to the spec that Step is given
	Relocate  = core.Relocate  // the repository has been moved or copied
)

// The codes.
const (
	Fault   = core.Fault   // I/O, git or the store failed
	Busy    = core.Busy    // another process is stepping the run
	Invalid = core.Invalid // bad usage, spec or data; nothing has changed
	Refused = core.Refused // the lifecycle says no
	Stale   = core.Stale   // the run, or what a gate is bound to, has changed
)
