package app

import (
	"context"
	"errors"
	"io"

	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/effects/audit"
	"github.com/machine/machine/machine"
)

// Export writes a run's record, with the trees that its checks ran on.
func (a App) Export(ctx context.Context, run string, w io.Writer) (*view.Export, error) {
	return withRuntime(a, func(r *machine.Runtime) (*view.Export, error) {
		rec, err := audit.Write(ctx, r, run, w)
		if err != nil {
			return nil, err
		}
		return &view.Export{Run: run, Entries: len(rec.Entries), Head: rec.Head}, nil
	})
}

// Audit checks a record against the caller's repository. It gives a [view.Audit] or a [view.Finding].
func (a App) Audit(ctx context.Context, record io.Reader, opts audit.Options) (view.Result, error) {
	if err := a.needGit(ctx); err != nil {
		return nil, err
	}
	opts.Dir, opts.Progress = a.Dir, a.Progress
	rec, report, err := audit.CheckFrom(ctx, record, opts)
	if finding, wrong := errors.AsType[audit.Finding](err); wrong {
		return view.Finding{Run: rec.Run, Entry: finding.Entry, Error: view.FailureOf(err)}, err
	} else if err != nil {
		return nil, err
	}
	return view.Audit{Report: report}, nil
}

// AuditRange checks that each commit which head has and base lacks is covered by a record in the notes.
func (a App) AuditRange(ctx context.Context, base, head string, opts audit.Options) (*view.Range, error) {
	if err := a.needGit(ctx); err != nil {
		return nil, err
	}
	opts.Dir, opts.Progress = a.Dir, a.Progress
	found, err := audit.CheckRange(ctx, base, head, opts)
	if found == nil {
		return nil, err
	}
	return &view.Range{Range: found, Error: view.FailureOf(err)}, err
}
