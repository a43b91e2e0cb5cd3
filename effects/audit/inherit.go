package audit

import (
	"context"
	"errors"
	"os"
	"path"

	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
	"github.com/machine/machine/spec/data"
)

// asClaimed adds to src the settings that the record says the run's parent gave.
func (r *replay) asClaimed(src spec.Source) spec.Source {
	given := r.entries[0].Input.Origin.Inherited
	if with, err := src.WithSettings(given); given != nil && err == nil {
		return with
	}
	return src
}

// inheritance accepts a pin of src with settings from a parent only if the commit vouches for
// them: they change nothing in src, or one of its lifecycles hands them on.
func (r *replay) inheritance(ctx context.Context, in holding, src spec.Source, pin machine.Entry) (holding, error) {
	claimed := r.asClaimed(src)
	if claimed.Hash() != pin.Spec {
		return holding{}, nil
	}
	own, err := r.load(src)
	if err != nil {
		return holding{}, err
	}
	if ran, err := r.load(claimed); err == nil && data.Equal(ran.Settings, own.Settings) {
		return in, nil
	}
	names, err := r.ownLifecycles(ctx, in.commit)
	if err != nil {
		return holding{}, err
	}
	for _, name := range append(names, spec.Builtins()...) {
		gives, err := r.handsOn(ctx, in, name, src, pin)
		if _, broken := errors.AsType[spec.Errors](err); err != nil && !broken {
			return holding{}, err
		} else if gives {
			in.giver = name
			return in, nil
		}
	}
	return holding{}, nil
}

// handsOn reports whether the lifecycle called parent would start child with the spec that pin pins.
func (a *auditor) handsOn(ctx context.Context, in holding, parent string, child spec.Source, pin machine.Entry) (bool, error) {
	src, err := a.find(ctx, in, parent)
	if err != nil {
		return false, err
	}
	sp, err := a.load(src)
	if err != nil {
		return false, err
	}
	handed, err := sp.HandedOn(child.Address)
	for _, settings := range handed {
		if with, err := child.WithSettings(settings); err == nil && with.Hash() == pin.Spec {
			return true, nil
		}
	}
	return false, err
}

// ownLifecycles lists those that a commit has files for.
func (a *auditor) ownLifecycles(ctx context.Context, commit string) ([]string, error) {
	dir, err := os.MkdirTemp(a.scratch, "names-")
	if err != nil {
		return nil, err
	}
	if err := a.repo.Extract(ctx, commit, dir, func(name string) bool {
		return name == spec.Folder || path.Dir(name) == spec.Folder || path.Ext(name) == ".cue" && path.Dir(path.Dir(name)) == spec.Folder
	}); err != nil {
		return nil, err
	}
	return spec.Names(os.DirFS(dir)), nil
}
