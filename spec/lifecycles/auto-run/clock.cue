package lifecycle

// The unpaused seconds up to now.
_elapsed: vars.elapsed + [if vars.beat != 0 {run.unix - vars.beat}, 0][0]

// Part of every set that a worker's step makes.
_clock: {elapsed: _elapsed, beat: run.unix}

// The same for a step that pauses: time stands until the next beat.
_halt: {elapsed: _elapsed, beat: 0}

// The same for a step that continues: a run whose time is up gets as much again.
_resumed: {
	_clock
	blocked_on: ""
	if _elapsed >= vars.allowed {allowed: _elapsed + settings.caps.seconds}
}

_timeUp: "the run has worked for \(_elapsed) seconds"
