// Package spec finds lifecycles written in CUE, checks them, and evaluates
// their expressions for a run. It reads no network and runs no command.
package spec

import (
	"github.com/machine/machine/spec/graph"
	"github.com/machine/machine/spec/internal/eval"
	"github.com/machine/machine/spec/internal/fault"
	"github.com/machine/machine/spec/internal/load"
)

// Load checks src and proves its rules. A fault in the spec is an [Errors].
func Load(src Source) (*Spec, error) { return Effects(nil).Load(src) }

// Vet is [Load] with further checks, for faults that need not stop a run from starting:
// states that cannot reach an end, automatic loops with no exit, branches that are
// never taken, and returns that do not fit the format. It also fills in Warnings.
func Vet(src Source) (*Spec, error) { return Effects(nil).Vet(src) }

// Restore is the inverse of a Spec's Compiled. It evaluates nothing.
func Restore(src Source, encoded []byte) (*Spec, error) { return eval.Restore(src, encoded) }

// Compiler names this version of the loader and its schemas. A spec compiled
// by another still runs, but is checked anew before it starts another run.
func Compiler() string { return Effects(nil).Compiler() }

// Effects holds the schemas of a program's own effects, by name, for specs that use them.
// Each is CUE, with the fields of a built-in one: with, out and, for a gate's bind, binds.
type Effects map[string]string

// Load is the function [Load], with these effects known.
func (e Effects) Load(src Source) (*Spec, error) { return load.Load(e.request(src, load.Strict)) }

// Vet is the function [Vet], with these effects known.
func (e Effects) Vet(src Source) (*Spec, error) { return load.Load(e.request(src, load.Vet)) }

// Reload loads a source that a run has pinned. It makes no refusal that an earlier release did not.
func (e Effects) Reload(src Source) (*Spec, error) { return load.Load(e.request(src, load.Pinned)) }

// Compiler is the function [Compiler], with these effects known.
func (e Effects) Compiler() string { return e.request(Source{}, load.Strict).Compiler() }

func (e Effects) request(src Source, mode load.Mode) load.Request {
	r := load.Request{Source: src, Mode: mode, Effects: e}
	for _, name := range []string{"schema", "effects"} {
		pkg, _ := shelf().Package(name) // embedded, so it is there
		r.Schemas.Files = append(r.Schemas.Files, pkg.Files...)
	}
	return r
}

// Suggest asks whether a near spelling among known was meant, or returns "".
func Suggest(word string, known []string) string { return fault.Suggest(word, known) }

// ApproveID names the edge through the named state's gate.
func ApproveID(state string) string { return graph.ApproveID(state) }
