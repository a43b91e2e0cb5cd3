package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

// address is where the trusted commits hold the spec that an entry pins.
func (a *auditor) address(pin machine.Entry) string { return cmp.Or(a.Lifecycle, pin.Input.Source) }

// find reads a spec as a checkout of the commit would give it to the release. A spec that is not there is a [spec.Errors].
func (a *auditor) find(ctx context.Context, in holding, address string) (spec.Source, error) {
	if !filepath.IsLocal(address) {
		return spec.Source{}, spec.Errors{{Message: fmt.Sprintf("%q is not in the repository", address)}}
	}
	key := [2]string{in.commit, address}
	if a.folders[key] == "" {
		dir, err := os.MkdirTemp(a.scratch, "spec-")
		if err == nil {
			err = a.repo.Extract(ctx, in.commit, dir, func(name string) bool { return mayRead(address, name) })
		}
		if err != nil {
			return spec.Source{}, err
		}
		a.folders[key] = dir
	}
	return in.release.Find(address, a.folders[key], a.folders[key])
}

// mayRead reports whether finding the spec at address could read the file or folder called name.
func mayRead(address, name string) bool {
	stem := strings.TrimSuffix(path.Clean(address), ".cue")
	if stem == address && !strings.Contains(address, "/") {
		stem = path.Join(spec.Folder, address)
	}
	return machine.Within(name, stem) || name == stem+".cue" || path.Dir(name) == stem && path.Ext(name) == ".cue" ||
		// The copies of packages that eject makes.
		machine.Within(path.Join(stem, "cue.mod"), name) || strings.HasSuffix(address, ".cue") && machine.Within(path.Join(path.Dir(stem), "cue.mod"), name)
}

// A holding says where a pinned spec is trusted. The zero holding is nowhere.
type holding struct {
	commit  string
	release spec.Release // whose built-in files it has
	giver   string       // the lifecycle there that hands on the run's settings, unless they are the spec's own
}

// holder gives the first trusted commit that has the spec which an entry pins.
func (r *replay) holder(ctx context.Context, pin machine.Entry) (holding, error) {
	for _, commit := range r.commits {
		for _, release := range spec.Releases() {
			in := holding{commit: commit, release: release}
			src, err := r.find(ctx, in, r.address(pin))
			if _, absent := errors.AsType[spec.Errors](err); absent {
				continue
			} else if err != nil {
				return holding{}, err
			}
			if src.Hash() == pin.Spec {
				return in, nil
			}
			if held, err := r.inheritance(ctx, in, src, pin); held.commit != "" || err != nil {
				return held, err
			}
		}
	}
	return holding{}, nil
}

// trust checks the last spec that a run pinned. It gives where that is trusted, and the approvers.
func (r *replay) trust(ctx context.Context, pin machine.Entry) (held holding, approvers []string, err error) {
	src, err := r.find(ctx, holding{commit: r.commits[0]}, r.address(pin))
	if _, absent := errors.AsType[spec.Errors](err); absent {
		return held, nil, findingf(pin.Seq, "commit the spec there, or name it with --lifecycle", "its spec is not at %s: %v", r.Trust[0], err)
	}
	if err == nil {
		held, err = r.holder(ctx, pin)
	}
	if err != nil {
		return held, nil, err
	}
	if held.commit == "" {
		return held, nil, r.mismatch(pin, src)
	}
	sp, err := r.load(src)
	if err != nil {
		return held, nil, err
	}
	return held, sp.Approvers, nil
}

// mismatch names the files in which a pinned spec differs from the trusted one.
func (r *replay) mismatch(pin machine.Entry, trusted spec.Source) Finding {
	trusted = r.asClaimed(trusted)
	if trusted.Hash() == pin.Spec {
		return findingf(pin.Seq, "commit the policy of the parent's lifecycle, or add a --trust for a commit that has it",
			"it took settings from its parent that are neither those of %s at %s nor handed on by a lifecycle there", r.address(pin), r.Trust[0])
	}
	var pinned []spec.File
	if src := r.rec.source(pin.Spec); src != nil {
		pinned = src.Files
	}
	var names []string
	hint := "migrate the run to that spec, or add a --trust for a commit that has its own"
	for _, f := range slices.Concat(pinned, trusted.Files) {
		if !slices.Contains(names, f.Name) && !(slices.Contains(pinned, f) && slices.Contains(trusted.Files, f)) {
			names = append(names, f.Name)
		}
	}
	if len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return !strings.HasPrefix(name, "builtin/") }) {
		hint = fmt.Sprintf("those files ship with machine, but not with this or an earlier release: audit with the version that ran it (the record says %s)", r.rec.Program)
	}
	return findingf(pin.Seq, hint, "the spec that it pins is not %s at %s: they differ in %s", r.address(pin), r.Trust[0], strings.Join(names, ", "))
}

func (a *auditor) load(src spec.Source) (*spec.Spec, error) {
	hash := src.Hash()
	if a.specs[hash] == nil {
		sp, err := a.reload(src)
		if err != nil {
			return nil, err
		}
		a.specs[hash] = sp
	}
	return a.specs[hash], nil
}
