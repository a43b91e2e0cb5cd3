package audit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

// Options says what a record is checked against.
type Options struct {
	Dir string // in the repository
	// Trust names commits whose specs a run may have pinned. The first gives the approvers. Default: HEAD.
	Trust []string
	// Lifecycle is the name or path of the spec in them. Default: what the record says.
	Lifecycle string
	// Commit, if set, must have the tree that the run's last approval was bound to, or be a clean merge or rebase of it.
	Commit string
	// Rerun repeats the recorded checks, once all else has passed. Their commands come from the record.
	Rerun    bool
	Progress io.Writer // a terminal, or nil
	// Effects holds the schemas of the effects that the run's host added.
	Effects spec.Effects
}

// A Report is what a sound record shows.
type Report struct {
	Run       string        `json:"run"`
	Lifecycle string        `json:"lifecycle"`
	State     string        `json:"state"`
	Phase     machine.Phase `json:"phase"`
	Entries   int           `json:"entries"`
	Source    string        `json:"source"`  // the name or path of the spec
	Trusted   string        `json:"trusted"` // the commit that has it
	Decisions []Decision    `json:"decisions"`
	// SettingsFrom is the lifecycle at that commit which hands on the run's settings, unless they are the spec's own.
	SettingsFrom string `json:"settings_from,omitempty"`
	// Release is the earlier version whose built-in files the spec was made of, if they are not this one's.
	Release string `json:"release,omitempty"`
	// SignedThrough is the last entry with an approver's signature, or 0.
	SignedThrough int `json:"signed_through"`
	// Approved is the last approval that let the run in and was bound to a tree.
	Approved *Approval  `json:"approved,omitempty"`
	Checks   []Evidence `json:"checks"`
	// Withheld lists the entries of a landing's record that lack some of their text.
	Withheld []int `json:"withheld,omitempty"`

	bound binding // of Approved
}

// A Decision is an approval, a rejection or a migration.
type Decision struct {
	Entry  int               `json:"entry"`
	Kind   machine.InputKind `json:"kind"`
	State  string            `json:"state"`
	Time   time.Time         `json:"time"`
	Signer string            `json:"signer,omitempty"`
	// Unchecked says that its signature rests on text which a landing's record withholds.
	Unchecked bool `json:"unchecked,omitempty"`
}

// An Approval is a gate that was passed.
type Approval struct {
	State string `json:"state"`
	Tree  string `json:"tree"`
}

// A Finding is why a record fails. It wraps a [machine.Error] whose code is [machine.Refused].
type Finding struct {
	Entry int // 0 for the record as a whole
	error
}

func (f Finding) Unwrap() error { return f.error }

func findingf(entry int, hint, format string, args ...any) Finding {
	message := fmt.Sprintf(format, args...)
	if entry > 0 {
		message = fmt.Sprintf("entry %d: %s", entry, message)
	}
	return Finding{entry, &machine.Error{Code: machine.Refused, Message: message, Hint: hint}}
}

// An auditor holds what is trusted.
type auditor struct {
	Options
	repo    *git.Repo
	commits []string // of Trust
	scratch string
	folders map[[2]string]string  // that hold a spec's files, by commit and address
	specs   map[string]*spec.Spec // by hash
	reload  func(spec.Source) (*spec.Spec, error)
}

// Check audits a record. What is wrong with it is a [Finding].
// It writes only to a temporary folder, and without Rerun it runs nothing from the record.
func Check(ctx context.Context, rec *Record, opts Options) (report *Report, err error) {
	err = withAuditor(ctx, opts, func(a *auditor) error {
		report, err = a.check(ctx, rec)
		return err
	})
	return report, err
}

func withAuditor(ctx context.Context, opts Options, f func(*auditor) error) error {
	scratch, err := os.MkdirTemp("", "machine-audit-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	a, err := newAuditor(ctx, scratch, opts)
	if err == nil {
		err = f(a)
	}
	if _, ok := errors.AsType[git.Problem](err); ok {
		err = &machine.Error{Code: machine.Invalid, Message: err.Error()}
	}
	return err
}

func newAuditor(ctx context.Context, scratch string, opts Options) (*auditor, error) {
	repo, err := git.Open(ctx, opts.Dir, nil)
	if err != nil {
		return nil, err
	}
	if len(opts.Trust) == 0 {
		opts.Trust = []string{"HEAD"}
	}
	a := &auditor{Options: opts, repo: repo, scratch: scratch, folders: map[[2]string]string{}, specs: map[string]*spec.Spec{}, reload: opts.Effects.Reload}
	for _, rev := range opts.Trust {
		commit, err := repo.MustCommit(ctx, rev)
		if err != nil {
			return nil, err
		}
		a.commits = append(a.commits, commit)
	}
	return a, nil
}

func (a *auditor) check(ctx context.Context, rec *Record) (*Report, error) {
	r, err := a.replay(ctx, rec)
	if err != nil {
		return nil, err
	}
	report := &r.report
	if a.Commit != "" {
		err = a.checkCommit(ctx, rec, report)
	}
	if err == nil {
		err = a.checkTrees(ctx, rec, report.Checks)
	}
	if err == nil && a.Rerun {
		err = a.rerun(ctx, rec, report.Checks)
	}
	if err != nil {
		return nil, err
	}
	return report, nil
}
