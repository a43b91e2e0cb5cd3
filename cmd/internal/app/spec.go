package app

import (
	"errors"
	"os"
	"slices"

	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
	"github.com/machine/machine/spec/diagram"
)

// Lifecycles lists the built-ins and the project's own.
func (a App) Lifecycles() ([]string, error) {
	root, err := a.root()
	return slices.Compact(slices.Sorted(slices.Values(append(spec.Builtins(), spec.Names(os.DirFS(root))...)))), err
}

// Lifecycle loads one by its name or path.
func (a App) Lifecycle(name string) (*spec.Spec, error) {
	return withRuntime(a, func(r *machine.Runtime) (*spec.Spec, error) { return load(r, name) })
}

// Vet checks lifecycles. With no names it takes the project's own, or else the built-ins.
func (a App) Vet(names []string) (*view.Vet, error) {
	place, err := a.place()
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		if names = spec.Names(os.DirFS(place.Root)); len(names) == 0 {
			names = spec.Builtins()
		}
	}
	var faults spec.Errors
	out := &view.Vet{Lifecycles: []view.Vetted{}}
	for _, name := range names {
		sp, err := vet(place, name)
		if errs, ok := errors.AsType[spec.Errors](err); ok {
			faults = append(faults, errs...)
		} else if err != nil {
			return nil, err
		} else {
			out.Lifecycles = append(out.Lifecycles, view.Vetted{Lifecycle: sp.Name, States: len(sp.States), Rules: append([]spec.Rule{}, sp.Rules...), Warnings: sp.Warnings})
		}
	}
	if faults != nil {
		out.Error, err = view.FailureOf(faults), faults
	}
	return out, err
}

func vet(place machine.Place, name string) (*spec.Spec, error) {
	src, err := place.Find(name)
	if err != nil {
		return nil, err
	}
	return spec.Vet(src)
}

// A Drawing says what to draw.
type Drawing struct {
	Lifecycle string
	Run       string // whose pinned spec is drawn, with its path
	Format    string // "dot", or else Mermaid
	All       bool
}

// Graph draws a lifecycle.
func (a App) Graph(d Drawing) (*view.Graph, error) {
	if d.Lifecycle == "" && d.Run == "" {
		return nil, Invalid("name a lifecycle, or a run with --run")
	}
	return withRuntime(a, func(r *machine.Runtime) (_ *view.Graph, err error) {
		var sp *spec.Spec
		opts := diagram.Options{All: d.All}
		if d.Run != "" {
			sp, opts.Path, err = d.path(r)
		} else {
			sp, err = load(r, d.Lifecycle)
		}
		if err != nil {
			return nil, err
		}
		drawn := diagram.New(&sp.Graph, opts)
		if d.Format == "dot" {
			return &view.Graph{Lifecycle: sp.Name, Format: d.Format, Diagram: drawn.DOT()}, nil
		}
		return &view.Graph{Lifecycle: sp.Name, Format: "mermaid", Diagram: drawn.Mermaid()}, nil
	})
}

// path gives the run's spec and its moves.
func (d Drawing) path(r *machine.Runtime) (*spec.Spec, []spec.Edge, error) {
	report, err := r.Status(d.Run)
	if err != nil {
		return nil, nil, err
	}
	if d.Lifecycle != "" && d.Lifecycle != report.Lifecycle {
		if named, err := load(r, d.Lifecycle); err != nil {
			return nil, nil, err
		} else if named.Name != report.Lifecycle {
			return nil, nil, Invalid("run %s follows %s, not %s", d.Run, report.Lifecycle, named.Name)
		}
	}
	sp, err := r.Pinned(report.Spec)
	if err != nil {
		return nil, nil, err
	}
	entries, err := r.Entries(d.Run)
	path := []spec.Edge{{To: sp.Entry(sp.Initial)}}
	for _, e := range entries {
		for _, m := range e.Moves {
			path = append(path, spec.Edge{ID: m.Branch, From: m.From, To: m.To, Stays: m.Stays})
		}
	}
	return sp, path, err
}
