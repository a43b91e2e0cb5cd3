package machine

import (
	"github.com/machine/machine/machine/internal/core"
	"github.com/machine/machine/spec"
)

// Step reports where in leads from s, and which effect that asks for. It runs
// none and leaves s unchanged.
//
// An error means that the input was turned down and nothing is to be stored;
// the entry then only shows which branches were tried. A refusal or fault that
// does change the run is the entry's Outcome instead.
//
// It turns down a spec other than the one that s has pinned, and a result that names
// another intent than the one that is due. Where the spec has approvers, it turns down a decision
// with no signature. Checking one takes a process, so a host calls [Verify] first, as [Runtime] does.
func Step(sp *spec.Spec, s Snapshot, in Input) (Snapshot, Entry, error) { return core.Step(sp, s, in) }

// Replay is [Step] for the input of a recorded entry, by the rules of the release that wrote it.
// It first walks the entry's moves through the spec's table.
func Replay(sp *spec.Spec, s Snapshot, recorded Entry) (Snapshot, Entry, error) {
	return core.Replay(sp, s, recorded)
}

// CheckHistory refuses to move s to sp, which must have its state, if the
// entries that led to s break one of sp's rules.
func CheckHistory(sp *spec.Spec, s Snapshot, entries []Entry) error {
	return core.CheckHistory(sp, s, entries)
}

// HashEntry gives the hash of an encoded entry, which the next one holds as Prev.
func HashEntry(encoded []byte) string { return core.HashEntry(encoded) }

// CheckID refuses what cannot name a run.
func CheckID(id string) error { return core.CheckID(id) }

// CodeOf classifies any error of this module.
func CodeOf(err error) Code { return core.CodeOf(err) }

// Errorf makes an [Error].
func Errorf(code Code, hint, format string, args ...any) error {
	return core.Errorf(code, hint, format, args...)
}

// Within reports whether path is dir or lies under it. Both are clean.
func Within(dir, path string) bool { return core.Within(dir, path) }
