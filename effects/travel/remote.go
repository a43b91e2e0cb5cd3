// Package travel takes runs from one clone to another, each as one ref of a git remote.
//
// The ref moves only by compare-and-swap, which is what gives a run one holder.
// Nothing in it is believed until the run's journal has been replayed under a trusted spec.
package travel

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/machine"
)

const (
	// fetched is the folder of local copies of the remote's refs.
	fetched = "refs/machine-remote/runs/"
	// patience keeps a remote that has gone silent from holding a run for ever.
	patience = 30 * time.Minute
)

// A Remote is where the runs of a store are handed over. It is not safe for concurrent use.
type Remote struct {
	Name    string
	URL     string
	Runtime *machine.Runtime

	git     git.Remote
	prefix  string // of the runs' refs
	trusted string // the branch that has the specs, or "" for the remote's default
	mirror  string // the clone's own folder, if it is a mirror
}

// Open finds the remote by git's settings machine.remote, machine.refs and machine.trust.
func Open(ctx context.Context, r *machine.Runtime) (*Remote, error) {
	repo, err := git.Open(ctx, cmp.Or(r.Place.Root, r.Place.Dir), nil)
	if err != nil {
		return nil, asError(machine.Invalid, err)
	}
	set, err := repo.Settings(ctx, "machine")
	if err != nil {
		return nil, err
	}
	t := &Remote{Name: cmp.Or(set["remote"], "origin"), Runtime: r, trusted: set["trust"], mirror: set["mirror"],
		prefix: strings.TrimSuffix(cmp.Or(set["refs"], "refs/machine-runs"), "/") + "/"}
	if parts := strings.Split(t.prefix, "/"); parts[0] != "refs" || len(parts) < 3 || t.prefix == git.BranchRef("") || strings.ContainsAny(t.prefix, "*: ") {
		return nil, machine.Errorf(machine.Invalid, "", "git's setting machine.refs is %q, not a folder of its own such as refs/heads/machine-runs/", set["refs"])
	}
	t.git, err = repo.Remote(ctx, t.Name)
	t.URL = t.git.URL
	return t, asError(machine.Invalid, err)
}

// Holder names whoever works in this clone.
func (t *Remote) Holder(ctx context.Context) string {
	user, _ := t.git.User(ctx) // the host says something even so
	host, _ := os.Hostname()
	return cmp.Or(user, "someone") + " on " + host
}

// List gives the remote's runs by id, and says why others cannot be read.
func (t *Remote) List(ctx context.Context) (parcels []*Parcel, unread []error, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if err := t.git.FetchRefs(ctx, [2]string{t.prefix, fetched}); err != nil {
		return nil, nil, err
	}
	commits, err := t.git.Refs(ctx, fetched)
	if err != nil {
		return nil, nil, err
	}
	labels := func(runs []string) (names []string) {
		for _, run := range runs {
			names = append(names, commits[run]+":"+labelFile)
		}
		return names
	}
	all := slices.Sorted(maps.Keys(commits))
	sizes, err := t.git.Sizes(ctx, labels(all)...)
	if err != nil {
		return nil, nil, err
	}
	var runs []string
	for i, run := range all {
		if sizes[i] > maxLabel {
			unread = append(unread, tooLarge(run, labelFile, maxLabel))
		} else {
			runs = append(runs, run)
		}
	}
	texts, err := t.git.Texts(ctx, labels(runs)...)
	for i, text := range texts {
		if p, err := t.parse(runs[i], commits[runs[i]], text); err != nil {
			unread = append(unread, err)
		} else {
			parcels = append(parcels, p)
		}
	}
	return parcels, unread, err
}

// IDs names the remote's runs, and fetches none.
func (t *Remote) IDs(ctx context.Context) (runs []string, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	refs, err := t.git.List(ctx, t.prefix+"*")
	for ref := range refs {
		runs = append(runs, strings.TrimPrefix(ref, t.prefix))
	}
	return runs, err
}

// Find fetches a run's ref, and gives nil if the remote has none.
func (t *Remote) Find(ctx context.Context, run string) (*Parcel, error) {
	if err := machine.CheckID(run); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	commit, err := t.git.FetchIfThere(ctx, t.prefix+run, fetched+run)
	if err != nil {
		return nil, err
	}
	return t.at(ctx, run, commit)
}

// Fetch is Find for a run that has to be there.
func (t *Remote) Fetch(ctx context.Context, run string) (*Parcel, error) {
	p, err := t.Find(ctx, run)
	if err == nil && p == nil {
		err = t.absent(run)
	}
	return p, err
}

func (t *Remote) absent(run string) error {
	return machine.Errorf(machine.Invalid, "`machine status --remote` lists those that it has", "%s has no run %s", t.Name, run)
}

// ErrContended says that a landing was not pushed, as its branch or the records have moved on the remote.
var ErrContended = errors.New("another landing came first")

// swap moves a run's ref from one commit to another, either of which may be "", together with more.
// If someone else has moved it, the error is [machine.Stale].
func (t *Remote) swap(ctx context.Context, run, from, to string, more ...git.Update) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	ref := t.prefix + run
	failure := t.git.PushAll(ctx, append([]git.Update{{Ref: ref, From: from, To: to}}, more...)...)
	if failure == nil {
		return nil
	}
	refs := []string{ref}
	for _, u := range more {
		refs = append(refs, u.Ref)
	}
	switch now, err := t.git.List(ctx, refs...); {
	case err != nil:
		return unsure{failure}
	case now[ref] == to: // only the reply was lost
		return nil
	case now[ref] != from:
		return machine.Errorf(machine.Stale, "`machine status --remote` shows who has it", "someone else has moved run %s on %s, so nothing was pushed", run, t.Name)
	case slices.ContainsFunc(more, func(u git.Update) bool { return now[u.Ref] != u.From }):
		return ErrContended
	}
	return failure
}

// An unsure push may have arrived.
type unsure struct{ error }

func (u unsure) Unwrap() error { return u.error }

// Remove deletes a run's ref, if that is still p.
func (t *Remote) Remove(ctx context.Context, p *Parcel) error {
	if err := t.swap(ctx, p.Run, p.Commit, ""); err != nil {
		return err
	}
	return t.git.Drop(ctx, fetched+p.Run)
}

// asError gives a code to what git says is the user's to put right.
func asError(code machine.Code, err error) error {
	if problem, _ := git.SplitProblem(err); problem != "" {
		return machine.Errorf(code, "", "%s", problem)
	}
	return err
}
