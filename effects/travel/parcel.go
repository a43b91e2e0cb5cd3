package travel

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/machine"
)

// A parcel is a commit whose tree has these names. Its parents are the parcel before it and the commits that the run needs.
const (
	labelFile = "run.json" // a Label
	cargoDir  = "cargo"    // the rest is in here

	recordFile   = "record.json"   // the journal and the pinned specs
	contentsFile = "contents.json" // a contents
	workDir      = "work"          // the checkout's files
	keptDir      = "kept"          // trees and blobs that the run needs, by id
	filesDir     = "files"         // some folders of the run's own
)

const format = 1

// What is read of a parcel is held in memory. The checkout's files are git's to handle, and have no limit.
const (
	maxLabel = 16 << 20
	maxCargo = 256 << 20 // of the record, and again of the run's own files
)

// texts reads blobs of a run's parcel, unless together they are larger than limit.
func (t *Remote) texts(ctx context.Context, run, what string, limit int, names ...string) ([]string, error) {
	if err := t.checkSize(ctx, run, what, limit, names...); err != nil {
		return nil, err
	}
	return t.git.Texts(ctx, names...)
}

func (t *Remote) checkSize(ctx context.Context, run, what string, limit int, names ...string) error {
	sizes, err := t.git.Sizes(ctx, names...)
	total := 0
	for _, size := range sizes {
		total += size
	}
	if total > limit {
		return tooLarge(run, what, limit)
	}
	return err
}

func tooLarge(run, what string, limit int) error {
	return machine.Errorf(machine.Invalid, "", "run %s cannot travel: its %s is larger than the limit of %d MiB", run, what, limit>>20)
}

// A Label is what a parcel says of itself. It can change while the cargo stays.
type Label struct {
	Format      int           `json:"machine_run"`
	Run         string        `json:"run"`
	Lifecycle   string        `json:"lifecycle"`
	Title       string        `json:"title,omitempty"`
	State       string        `json:"state"`
	Phase       machine.Phase `json:"phase"`
	NeedsPerson bool          `json:"needs_person,omitempty"`
	Seq         int           `json:"seq"`
	Head        string        `json:"head,omitempty"` // the hash of the journal
	Spec        string        `json:"spec,omitempty"` // and that of the pinned spec
	Updated     time.Time     `json:"updated"`
	Cargo       string        `json:"cargo,omitempty"` // the id of that tree; "" until the run has started

	Holder string `json:"holder,omitempty"` // "" while it is released
	// Stays says why the cargo is not the run as its holder has it, so that nobody may go on from it.
	Stays string `json:"stays,omitempty"`
	// Decision is signed at Head, for the next holder to carry out.
	Decision *machine.Input `json:"decision,omitempty"`
	// Start is the data with which a fleet is to start the run.
	Start json.RawMessage `json:"start,omitempty"`
	Fleet Fleet           `json:"fleet,omitzero"`
}

// Fleet is how far a fleet has brought a run. It is zero for one that no fleet was given.
type Fleet struct {
	Name    string `json:"name"`
	Hosts   string `json:"hosts"` // the label of those that may work on it
	Leg     int    `json:"leg"`
	Attempt int    `json:"attempt"`
	Turns   int    `json:"turns,omitempty"`   // since it last waited
	Working bool   `json:"working,omitempty"` // the holder is that leg
	Stop    string `json:"stop,omitempty"`    // why the leg ended, once it has
	Detail  string `json:"detail,omitempty"`
}

// A Parcel is a run as a remote has it. Its label is only a claim; see [Remote.Verify].
type Parcel struct {
	Label
	Commit string `json:"commit"`
}

// contents says where the cargo came from.
type contents struct {
	Main     string            `json:"main"`
	Checkout checkout          `json:"checkout,omitzero"`
	Refs     map[string]string `json:"refs"` // the run's own, by their names in its folder
}

type checkout struct {
	Dir    string `json:"dir"`
	Branch string `json:"branch,omitempty"`
	Head   string `json:"head"`
	Tree   string `json:"tree"`
}

// at reads the label of a commit, and gives nil for "".
func (t *Remote) at(ctx context.Context, run, commit string) (*Parcel, error) {
	if commit == "" {
		return nil, nil
	}
	texts, err := t.texts(ctx, run, labelFile, maxLabel, commit+":"+labelFile)
	if err != nil {
		return nil, err
	}
	return t.parse(run, commit, texts[0])
}

func (t *Remote) parse(run, commit, text string) (*Parcel, error) {
	p := &Parcel{Commit: commit}
	switch err := json.Unmarshal([]byte(text), &p.Label); {
	case p.Format > format:
		return nil, machine.Errorf(machine.Invalid, "upgrade machine", "run %s on %s has format %d, and this program knows only up to %d", run, t.Name, p.Format, format)
	case err != nil || p.Format < 1 || machine.CheckID(run) != nil:
		return nil, t.altered(run, "it has no %s that can be read", labelFile)
	case p.Run != run:
		return nil, t.altered(run, "it is that of run %s", p.Run)
	case p.Cargo != "" && !git.IsID(p.Cargo):
		return nil, t.altered(run, "its label names no cargo")
	}
	return p, nil
}

func (t *Remote) altered(run, format string, args ...any) error {
	return machine.Errorf(machine.Refused, "its parents are the run as it was before; whoever may push to "+t.Name+" can put one back, or delete the ref",
		"%s%s on %s is refused: %s", t.prefix, run, t.Name, fmt.Sprintf(format, args...))
}

// Relabel replaces was, or with nil makes a run's ref. The cargo is the one that l names.
func (t *Remote) Relabel(ctx context.Context, was *Parcel, l Label) (*Parcel, error) {
	p, err := t.seal(ctx, was, l, nil)
	if err != nil {
		return nil, err
	}
	return p, t.swap(ctx, l.Run, was.commit(), p.Commit)
}

func (p *Parcel) commit() string {
	if p == nil {
		return ""
	}
	return p.Commit
}

// seal makes the commit that follows was.
func (t *Remote) seal(ctx context.Context, was *Parcel, l Label, needs []string) (*Parcel, error) {
	l.Format = format
	label, err := storeJSON(ctx, t.git.Repo, l)
	if err != nil {
		return nil, err
	}
	entries := map[string]git.Object{labelFile: label}
	if l.Cargo != "" {
		entries[cargoDir] = git.Object{Kind: "tree", ID: l.Cargo}
	}
	tree, err := t.git.NewTree(ctx, entries)
	if err != nil {
		return nil, err
	}
	// The clone's path keeps two that take a run in the same second, under one name, from making the same commit.
	message := fmt.Sprintf("%s at seq %d, held by %s\n\nFrom %s", l.Run, l.Seq, cmp.Or(l.Holder, "nobody"), t.git.Root)
	commit, err := t.git.OwnCommit(ctx, tree.ID, message, append([]string{was.commit()}, needs...)...)
	return &Parcel{l, commit}, err
}

func storeJSON[T any](ctx context.Context, repo *git.Repo, value T) (git.Object, error) {
	text, err := json.MarshalIndent(value, "", "\t")
	if err != nil {
		return git.Object{}, err
	}
	id, err := repo.NewBlob(ctx, bytes.NewReader(append(text, '\n')))
	return git.Object{Kind: "blob", ID: id}, err
}

// A clone remembers some parcels of each run.
const (
	sent = "sent" // one that it has begun to push, until it knows what came of that
	held = "held" // the last that it pushed, and so its lease
	laid = "laid" // the last whose files its checkout had

	memory = "travel"
)

func (t *Remote) recall(ctx context.Context, run, which string) (*Parcel, error) {
	commit, err := t.git.Commit(ctx, git.RunRef(run, memory, which))
	if err != nil {
		return nil, err
	}
	return t.at(ctx, run, commit)
}

func (t *Remote) remember(ctx context.Context, p *Parcel, which ...string) error {
	ids := map[string]string{sent: ""}
	for _, name := range which {
		ids[name] = p.Commit
	}
	return t.git.SetRefs(context.WithoutCancel(ctx), git.RunRef(p.Run, memory, ""), ids)
}

// send replaces was by a parcel that is to be this clone's lease. The caller then remembers it as held.
func (t *Remote) send(ctx context.Context, was, p *Parcel, more ...git.Update) error {
	if err := t.remember(ctx, p, sent); err != nil {
		return err
	}
	err := t.swap(ctx, p.Run, was.commit(), p.Commit, more...)
	if _, is := errors.AsType[unsure](err); err != nil && !is {
		t.remember(ctx, p) // one that stays is only looked for in vain
	}
	return err
}

// lease gives the parcel that this clone last pushed. That may be one whose arrival it was killed too soon to note.
func (t *Remote) lease(ctx context.Context, run string) (*Parcel, error) {
	p, err := t.recall(ctx, run, sent)
	if err != nil {
		return nil, err
	} else if p == nil {
		return t.recall(ctx, run, held)
	}
	now, err := t.Find(ctx, run)
	arrived := false
	if now != nil {
		arrived, err = t.git.Holds(ctx, now.Commit, p.Commit)
	}
	if err != nil {
		return nil, err
	} else if !arrived {
		return t.recall(ctx, run, held)
	} else if p.Holder == "" { // only a push releases, and that takes the checkout's files
		return p, t.remember(ctx, p, held, laid)
	}
	return p, t.remember(ctx, p, held)
}

// Held gives the parcel that a store last pushed for a run, or nil. It uses no network.
func Held(ctx context.Context, r *machine.Runtime, run string) (*Remote, *Parcel, error) {
	repo, err := git.Open(ctx, cmp.Or(r.Place.Root, r.Place.Dir), nil)
	if problem, err := git.SplitProblem(err); problem != "" || err != nil {
		return nil, nil, err
	}
	if commit, err := repo.Commit(ctx, git.RunRef(run, memory, held)); err != nil || commit == "" {
		return nil, nil, err
	}
	t, err := Open(ctx, r)
	if err != nil {
		return nil, nil, err
	}
	p, err := t.recall(ctx, run, held)
	return t, p, err
}
