// Package watchdog limits the time and memory of evaluating a spec. CUE cannot be cancelled,
// so past a limit the process that evaluates must end: the program itself, or one that it can spare.
package watchdog

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"syscall"
	"time"

	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

const usualHeapLimit = 400 << 20

// limitMemory sets the runtime up so that watch can hold the heap to its limit.
func limitMemory() {
	limit := heapLimit()
	debug.SetMemoryLimit(limit * 3 / 4) // so that garbage alone never reaches the limit
	if limit < usualHeapLimit {
		// There is no room to overshoot. On one processor, a runaway waits while watch runs.
		runtime.GOMAXPROCS(1)
	}
}

// heapLimit is lower under `ulimit -v`, so that we can refuse before an allocation fails.
// It is under half of the room, since a value that doubles next asks for as much as all before it.
func heapLimit() int64 {
	const reserved = 850 << 20 // by Go and SQLite, before any work is done
	space := int64(min(ulimit(syscall.RLIMIT_AS), 4<<30))
	return min(max((space-reserved)*2/5, 32<<20), usualHeapLimit)
}

// timeLimit counts processor time, so that a busy computer does not reach it. It is lower under `ulimit -t`.
func timeLimit() time.Duration {
	return time.Duration(min(ulimit(syscall.RLIMIT_CPU), 20)) * time.Second / 2
}

func ulimit(resource int) uint64 {
	var limit syscall.Rlimit
	syscall.Getrlimit(resource, &limit) // fails only on a bad argument
	return limit.Cur
}

// Guard starts to watch this process, and calls giveUp, which must end it, if an evaluation runs away.
// That is as safe as any crash: what was stored stays, and a bare step resumes.
func Guard(giveUp func(*machine.Error)) {
	limitMemory()
	time.AfterFunc(50*time.Millisecond, func() { // most commands have ended by then
		giveUp(&machine.Error{Code: machine.Invalid, Message: watch(),
			Hint: "give less data, or look in the spec for nested comprehensions and for values that double"})
	})
}

// watch returns only when a limit has been passed, and says which.
func watch() string {
	maxHeap, maxTime := heapLimit(), timeLimit()
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	var (
		last  int64
		since time.Duration
		other int64 // the heap that is not an evaluation's
	)
	for pause := time.Duration(0); ; time.Sleep(pause) {
		busy, done := spec.Evaluations()
		if !busy || done != last {
			last, since = done, processorTime()
		}
		metrics.Read(heap)
		switch used := int64(heap[0].Value.Uint64() + heap[1].Value.Uint64()); {
		case !busy:
			if pause = 20 * time.Millisecond; maxHeap == usualHeapLimit { // a lower one is all the room that there is
				other = used
			}
		case used-other > maxHeap:
			return fmt.Sprintf("the spec or the data needs more than the limit of %d MiB of memory", maxHeap>>20)
		case processorTime()-since > maxTime:
			return fmt.Sprintf("evaluating the spec takes more than the limit of %v", maxTime)
		default:
			pause = 2 * time.Millisecond
		}
	}
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only on a bad argument
	return time.Duration(usage.Utime.Nano())
}
