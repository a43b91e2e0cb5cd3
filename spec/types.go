package spec

import (
	"github.com/machine/machine/spec/graph"
	"github.com/machine/machine/spec/internal/eval"
	"github.com/machine/machine/spec/internal/fault"
	"github.com/machine/machine/spec/internal/source"
)

// The text of a lifecycle, and its faults.
type (
	// A Source is all the CUE text that a lifecycle is made of.
	Source = source.Source
	// A File is one CUE file of a Source.
	File = source.File
	// An Error is one fault in a spec, or in data given to one.
	Error = fault.Error
	// Errors is every fault that was found.
	Errors = fault.Errors
)

// The structure of a lifecycle. Package [graph] documents it.
type (
	Graph  = graph.Graph
	Kind   = graph.Kind
	State  = graph.State
	Gate   = graph.Gate
	Bind   = graph.Bind
	Args   = graph.Args
	Block  = graph.Block
	Effect = graph.Effect
	Branch = graph.Branch
	Node   = graph.Node
	Edge   = graph.Edge
	Rule   = graph.Rule
	Format = graph.Format
)

// The kinds of state.
const (
	Waiting   = graph.Waiting
	Awaiting  = graph.Awaiting
	Automatic = graph.Automatic
	Final     = graph.Final
)

// A loaded lifecycle, and what it says about a run.
type (
	// A Spec is a Graph and its Source, with methods that evaluate it. It is safe for concurrent use.
	Spec = eval.Spec
	// Facts is what a run supplies to a spec's expressions.
	Facts = eval.Facts
	// A Local is a fact about one place in the spec, such as an effect's out.
	Local = eval.Local
	// A Choice is the branch that a block takes.
	Choice = eval.Choice
	// A View is what a paused run shows.
	View = eval.View
	// A Scope is where a worker may act.
	Scope = eval.Scope
	// An Await is what an awaiting state waits for.
	Await = eval.Await
	// A Claim asks for a place in a pool.
	Claim = eval.Claim
	// Hooks is what a harness hook holds a coding agent to.
	Hooks = eval.Hooks
	// A Change says where a run's work is.
	Change = eval.Change
	// A Review is what a gate says to the review page.
	Review = eval.Review
	// A Drive says how a run is to be driven from where it is.
	Drive = eval.Drive
	// A DriveOut is what a drive has done so far.
	DriveOut = eval.DriveOut
	// A Constraint is a phrase by which the operator limits one drive.
	Constraint = eval.Constraint
	// An InputDoc is what a spec says about one key that start takes.
	InputDoc = eval.InputDoc
)
