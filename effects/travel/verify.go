package travel

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/machine/machine/effects/audit"
	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

// A Verified parcel has a journal that replays under a trusted spec.
type Verified struct {
	*Parcel
	Replayed *audit.Admitted

	record *audit.Record
	from   contents
	files  map[string]string // the blobs for the run's own folder, by their paths in it
	work   spec.Change       // as it was there
}

// Verify checks a parcel against the remote's trusted branch, and any further commits whose specs are to count.
// It runs nothing from it.
func (t *Remote) Verify(ctx context.Context, p *Parcel, alsoTrust []string) (*Verified, error) {
	if p.Cargo == "" {
		return nil, machine.Errorf(machine.Refused, "`machine-fleet status` shows it", "run %s has not started%s", p.Run, prefixed(": ", p.Fleet.Detail))
	} else if p.Stays != "" {
		return nil, machine.Errorf(machine.Refused, "", "run %s has gone on in the clone of %s, and cannot leave it: %s", p.Run, p.Holder, p.Stays)
	}
	v, err := t.read(ctx, p)
	if err != nil {
		return nil, err
	}
	if v.files, err = t.runFiles(ctx, p); err != nil {
		return nil, err
	}
	if v.Replayed, err = t.admit(ctx, v, alsoTrust); err != nil {
		return nil, err
	}
	if s := describe(v.Replayed.Snapshot, p.Label); s.Run != p.Run || s.Lifecycle != p.Lifecycle || s.State != p.State || s.Phase != p.Phase || s.Seq != p.Seq || s.Head != p.Head || s.Spec != p.Spec {
		return nil, t.altered(p.Run, "its label is not that of its journal")
	}
	// Only the folders that are named are moved into this clone, so the run must have no other.
	if v.work, err = whereabouts(v.Replayed.Pinned, v.Replayed.Snapshot); err != nil {
		return nil, err
	} else if dir := v.from.Checkout.Dir; dir != "" && !machine.Within(dir, v.work.Dir) || dir == "" && v.work.Dir != "" && p.Phase != machine.Final {
		return nil, t.altered(p.Run, "by its journal it works in %q, but its files are those of %q", v.work.Dir, dir)
	}
	return v, nil
}

func prefixed(lead, text string) string {
	if text == "" {
		return ""
	}
	return lead + text
}

// read decodes a parcel's cargo, and checks that its parts fit each other.
func (t *Remote) read(ctx context.Context, p *Parcel) (*Verified, error) {
	top, err := t.git.Entries(ctx, p.Commit)
	if err != nil {
		return nil, err
	} else if top[cargoDir].ID != p.Cargo {
		return nil, t.altered(p.Run, "its cargo is not the one that its label names")
	}
	texts, err := t.texts(ctx, p.Run, "record", maxCargo, p.Cargo+":"+recordFile, p.Cargo+":"+contentsFile)
	if err != nil {
		return nil, err
	}
	v := &Verified{Parcel: p}
	if v.record, err = audit.Read([]byte(texts[0])); err == nil {
		err = json.Unmarshal([]byte(texts[1]), &v.from)
	}
	if err != nil {
		return nil, t.altered(p.Run, "%v", err)
	}
	var ids []string
	plain := regexp.MustCompile(`^[a-z]+/[\w%-][\w.%-]*$`)
	for name, id := range v.from.Refs {
		if ids = append(ids, id); !plain.MatchString(name) || !travels(name) || !git.IsID(id) {
			return nil, t.altered(p.Run, "%q is no ref of a run", name)
		}
	}
	if cargo, err := t.git.Entries(ctx, p.Cargo); err != nil {
		return nil, err
	} else if cargo[workDir].ID != v.from.Checkout.Tree {
		return nil, t.altered(p.Run, "its files are not those that were pushed")
	}
	if c := v.from.Checkout; c != (checkout{}) {
		if ids = append(ids, c.Head, c.Tree); !git.IsID(c.Head) || !git.IsID(c.Tree) || c.Branch != "" && t.git.CheckBranch(ctx, c.Branch) != nil {
			return nil, t.altered(p.Run, "it names no checkout that there can be")
		}
	}
	if found, err := t.git.Objects(ctx, ids); err != nil {
		return nil, err
	} else if len(found) < len(ids) {
		return nil, t.altered(p.Run, "it lacks a commit or a tree that it names")
	}
	return v, nil
}

func (t *Remote) runFiles(ctx context.Context, p *Parcel) (map[string]string, error) {
	entries, err := t.git.Entries(ctx, p.Cargo+":"+filesDir)
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	for entry, blob := range entries {
		if folder, name, _ := strings.Cut(entry, "-"); goesAlong(folder, name) && blob.Kind == "blob" {
			files[filepath.Join(folder, name)] = blob.ID
		}
	}
	return files, t.checkSize(ctx, p.Run, "output of checks", maxCargo, slices.Collect(maps.Values(files))...)
}

// HasFiles reports whether a parcel holds those of a checkout, or work that was discarded.
func (t *Remote) HasFiles(ctx context.Context, p *Parcel) (bool, error) {
	if p.Cargo == "" {
		return false, nil
	}
	v, err := t.read(ctx, p)
	if err != nil {
		return false, err
	}
	discarded := func(name string) bool { return strings.HasPrefix(name, "discarded/") }
	return v.from.Checkout.Tree != "" || slices.ContainsFunc(slices.Collect(maps.Keys(v.from.Refs)), discarded), nil
}

// Work fills in a change of the run so that it can be read in this clone, with no checkout of its own.
func (t *Remote) Work(ctx context.Context, v *Verified, change spec.Change) (_ spec.Change, err error) {
	c := v.from.Checkout
	change.Tree, change.Base = cmp.Or(change.Tree, c.Tree), cmp.Or(change.Base, c.Head)
	if change.Tree == "" || change.Base == "" {
		return change, machine.Errorf(machine.Invalid, "", "run %s has no files to compare", v.Run)
	}
	if tip := t.onRemote(change.Upstream); tip != "" && c.Head != "" {
		if _, err = t.git.FetchBranch(ctx, tip); err == nil {
			change.Base, err = t.git.Advance(ctx, change.Base, c.Head, t.git.Tracking(tip))
		}
	}
	change.Dir, change.Upstream = t.git.Root, ""
	return change, err
}

// Sign readies a person's decision on a run, for whoever holds it next. With no signer it only checks that it can be taken.
func (v *Verified) Sign(ctx context.Context, in machine.Input, signer machine.Signer) (machine.Input, error) {
	run := v.Replayed
	if v.Decision != nil {
		return in, machine.Errorf(machine.Refused, "`machine status "+v.Run+" --remote` shows the ways on", "run %s has a signed %s already, which its next holder carries out", v.Run, v.Decision.Kind)
	} else if !run.Signed {
		return in, machine.Errorf(machine.Refused, "`machine pull "+v.Run+"` takes it, to decide here",
			"the spec of run %s has no approvers, and a yes at this terminal proves nothing to another host", v.Run)
	}
	in.Time = in.Time.UTC().Truncate(time.Second) // as it is journalled
	in, err := machine.Sign(ctx, run.Pinned.Approvers, run.Pinned, run.Snapshot, in, signer)
	if err == nil && signer != nil {
		err = v.checkDecision(ctx, in)
	}
	return in, err
}

// checkDecision holds a decision to the approvers of the pinned spec and of the trusted one.
func (v *Verified) checkDecision(ctx context.Context, in machine.Input) error {
	run := v.Replayed
	if in.Kind != machine.Approve && in.Kind != machine.Reject || !run.Signed {
		return machine.Errorf(machine.Refused, "", "it is no signed approval or rejection")
	}
	for _, approvers := range slices.CompactFunc([][]string{run.Pinned.Approvers, run.Approvers}, slices.Equal) {
		if len(approvers) > 0 {
			if signers, err := machine.Verify(ctx, approvers, run.Pinned, run.Snapshot, in); err != nil {
				return err
			} else if !slices.Contains(signers, in.Signature.Signer) {
				return machine.Errorf(machine.Refused, "", "it names %s as its signer, but the key is that of %s", in.Signature.Signer, signers[0])
			}
		}
	}
	_, _, err := machine.Step(run.Pinned, run.Snapshot, in)
	return err
}
