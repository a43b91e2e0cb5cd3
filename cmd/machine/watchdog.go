package main

import (
	"os"
	"runtime/metrics"
	"syscall"
	"time"

	"github.com/machine/machine/spec"
)

const (
	maxEvaluationTime = 10 * time.Second // of processor time, so that a busy machine does not count
	maxHeap           = 400 << 20
)

// watch ends the program if CUE, which cannot be cancelled, runs away.
// That is as safe as any crash: what was stored stays, and a bare step resumes.
func (a *app) watch() {
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	last, since := int64(-1), time.Duration(0)
	for range time.Tick(10 * time.Millisecond) {
		begun, ended := spec.Evaluations()
		if begun == ended || ended != last {
			last, since = ended, processorTime()
			continue
		}
		switch metrics.Read(heap); {
		case heap[0].Value.Uint64() > maxHeap:
			os.Exit(a.exit(invalid("evaluating the spec needs more than the limit of %d MiB of memory", maxHeap>>20)))
		case processorTime()-since > maxEvaluationTime:
			os.Exit(a.exit(invalid("evaluating the spec takes more than the limit of %v", maxEvaluationTime)))
		}
	}
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only on a bad argument
	return time.Duration(usage.Utime.Nano())
}
