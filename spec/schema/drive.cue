package schema

import "time"

// How `machine drive` treats a run. It is evaluated with the run's data.
#Drive: {
	// What the current state's stage is called. Default: the state's name.
	stage?: string
	// Shell lines by stage; "default" serves any other.
	workers?: [string]: string
	// Where the worker runs. Default: the state's scope.dir, else run.dir.
	dir?: string
	// If not empty, why no worker may run now.
	hold?:    string
	turns?:   int
	timeout?: "" | time.Duration
	// An event that is sent before the first turn and after each, where it is accepted.
	recheck?: string
	// The event that ends a run when it is cancelled in a fleet.
	cancel?: string
	constraints?: [string]: #Constraint
	// The line printed after each turn, and those printed at the end. Both may read drive.out.
	ran?: string
	report?: [...string]
}

#Constraint: {
	// Sent once, with args as its data.
	event?: string
	args?: {...}
	// While true, drive stops instead of running a worker.
	stop?: bool
	// A variable that gives the constraint when it is 1.
	env?: string
}

#DriveOut: {
	// The stages that this call has run, in order.
	stages: [...string]
	// Why it stopped; empty until then.
	stop: string
	constraints: [...string]
}
