package main

import (
	"fmt"
	"os"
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
// It is a third of the room, since a value that doubles next asks for as much as all before it.
func heapLimit() int64 {
	const reserved = 850 << 20 // by Go and SQLite, before any work is done
	space := int64(min(ulimit(syscall.RLIMIT_AS), 4<<30))
	return min(max((space-reserved)/3, 32<<20), usualHeapLimit)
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

// watch ends the program if it runs away, since CUE cannot be cancelled.
// That is as safe as any crash: what was stored stays, and a bare step resumes.
func (a *app) watch() {
	maxHeap, maxTime := heapLimit(), timeLimit()
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	last, since := int64(-1), time.Duration(0)
	for pause := time.Duration(0); ; time.Sleep(pause) {
		busy, done := spec.Evaluations()
		if pause = 20 * time.Millisecond; busy {
			pause = 2 * time.Millisecond
		}
		if progress := done + a.kept.Load(); !busy || progress != last {
			last, since = progress, processorTime()
		}
		switch metrics.Read(heap); {
		case int64(heap[0].Value.Uint64()+heap[1].Value.Uint64()) > maxHeap:
			a.giveUp("the spec or the data needs more than the limit of %d MiB of memory", maxHeap>>20)
		case processorTime()-since > maxTime:
			a.giveUp("evaluating the spec takes more than the limit of %v", maxTime)
		}
	}
}

func (a *app) giveUp(format string, args ...any) {
	err := &machine.Error{Code: machine.Invalid, Message: fmt.Sprintf(format, args...),
		Hint: "give less data, or look in the spec for nested comprehensions and for values that double"}
	if a.kept.Load() > 0 {
		err.Code, err.Hint = machine.Fault, err.Hint+"; `machine status` shows how far the run has come"
	}
	os.Exit(a.exit(err))
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only on a bad argument
	return time.Duration(usage.Utime.Nano())
}
