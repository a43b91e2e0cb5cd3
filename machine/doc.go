// Package machine steps runs of a lifecycle.
//
// [Step] decides: given a snapshot and one input, it returns the next snapshot
// and a journal entry, which may ask for an effect. It touches no clock, file
// or process, so live runs, replay and other hosts all share it.
//
// [Runtime] acts: it stores each entry before it runs the effect that the entry
// asks for, and feeds the result to the next Step.
package machine
