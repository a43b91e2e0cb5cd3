package machine

import (
	"fmt"
	"slices"

	"github.com/machine/machine/machine/internal/store"
	"github.com/machine/machine/spec"
)

// Load is [spec.Load] with the host's effects. It skips the checks for a source that a run has pinned before.
func (r *Runtime) Load(src spec.Source) (*spec.Spec, error) {
	row, err := r.store.Spec(src.Hash())
	if err != nil {
		return nil, err
	}
	if row != nil && row.Compiler == r.opts.Effects.Compiler() {
		return spec.Restore(src, row.Compiled)
	}
	return r.opts.Effects.Load(src)
}

// Reload is [Runtime.Load] for a source that a run of another store has pinned, and which a new run might be refused.
func (r *Runtime) Reload(src spec.Source) (*spec.Spec, error) {
	hash := src.Hash()
	if sp := r.specs[hash]; sp != nil {
		return sp, nil
	}
	sp, err := r.Load(src)
	if err != nil {
		if sp, err = r.opts.Effects.Reload(src); err != nil {
			return nil, err
		}
		r.unchecked = append(r.unchecked, hash)
	}
	r.specs[hash] = sp
	return sp, nil
}

// Pinned returns a spec that a run has pinned, by its hash.
func (r *Runtime) Pinned(hash string) (*spec.Spec, error) {
	if sp := r.specs[hash]; sp != nil {
		return sp, nil
	}
	row, err := r.store.Spec(hash)
	if err != nil {
		return nil, err
	}
	var src spec.Source
	if row != nil {
		src, err = spec.DecodeSource(row.Source)
	}
	if row == nil || err != nil {
		return nil, fmt.Errorf("the store in %s is damaged: the pinned spec %.12s cannot be read", r.Place.State, hash)
	}
	sp, err := spec.Restore(src, row.Compiled)
	if err != nil {
		return nil, err
	}
	r.specs[hash] = sp
	return sp, nil
}

func (r *Runtime) pin(hash string, sp *spec.Spec) error {
	compiler := r.opts.Effects.Compiler()
	if slices.Contains(r.unchecked, hash) {
		compiler = "unchecked" // so that Load checks it
	}
	if stored, err := r.store.Compiler(hash); err != nil || stored == compiler {
		return err
	}
	compiled, err := sp.Compiled()
	if err != nil {
		return err
	}
	return r.store.PutSpec(store.Spec{Hash: hash, Source: string(sp.Source.Encode()), Compiler: compiler, Compiled: compiled})
}
