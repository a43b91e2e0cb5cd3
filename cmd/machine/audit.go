package main

import (
	"cmp"
	"errors"
	"io"
	"os"
	"time"

	"golang.org/x/term"

	"github.com/machine/machine/cmd/internal/wholefile"
	"github.com/machine/machine/effects/audit"
	"github.com/machine/machine/machine"
)

type auditCmd struct {
	File      string   `arg:"" help:"A record from log --export; - is stdin."`
	Trust     []string `placeholder:"REF" sep:"none" help:"The commit whose spec and approvers count. Default: HEAD. Repeat it to accept older specs too."`
	Lifecycle *string  `placeholder:"NAME" help:"The lifecycle that the run must have followed. Default: the one it names."`
	Commit    *string  `placeholder:"REV" help:"Require that the last approval was bound to this commit's tree."`
	Rerun     bool     `help:"Repeat the recorded checks at their trees, in a fresh clone. This runs commands from the record."`
}

func (auditCmd) Help() string {
	return `Checks the hash chain, replays every step, compares the spec with the trusted one and verifies the signatures. If the record is wrong, it says at which entry and exits 3. In CI, trust the base branch, never the change under review.

Example:

	machine audit T1.record --trust origin/main --lifecycle task --commit HEAD`
}

func (c auditCmd) Run(a *app) error {
	opts, err := c.options(a)
	if err != nil {
		return err
	}
	in, err := a.openInput(c.File)
	if err != nil {
		return err
	}
	defer in.Close()
	rec, report, err := audit.CheckFrom(a.ctx, in, opts)
	switch finding, wrong := errors.AsType[audit.Finding](err); {
	case wrong && a.json:
		a.printJSON(struct {
			Run   string   `json:"run"`
			Entry int      `json:"entry,omitempty"`
			Error *failure `json:"error"`
		}{rec.Run, finding.Entry, failureOf(err)})
	case err == nil && a.json:
		a.printJSON(report)
	case err == nil:
		a.showAudit(report)
	}
	return err
}

func (c auditCmd) options(a *app) (audit.Options, error) {
	opts := audit.Options{Dir: ".", Trust: c.Trust, Rerun: c.Rerun}
	if c.Lifecycle != nil {
		opts.Lifecycle = *c.Lifecycle
	}
	if c.Commit != nil {
		opts.Commit = *c.Commit
	}
	// An unset variable in a CI script must not switch a check off.
	if c.Lifecycle != nil && opts.Lifecycle == "" || c.Commit != nil && opts.Commit == "" {
		return opts, invalid("--lifecycle and --commit cannot be empty")
	}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		opts.Progress = a.stderr
	}
	return opts, nil
}

func (a *app) showAudit(r *audit.Report) {
	run := machine.Snapshot{Lifecycle: r.Lifecycle, Phase: r.Phase, Seq: r.Entries}
	run.Run, run.Node.State = r.Run, r.State
	a.say("ok: %s", heading(machine.Report{Snapshot: run}))
	a.say("every step follows the spec %s at commit %.12s", r.Source, r.Trusted)
	if r.SettingsFrom != "" {
		a.say("its settings are those that %s hands on at that commit", r.SettingsFrom)
	}
	for _, c := range r.Checks {
		if c.Refused {
			continue
		}
		how := "as recorded"
		if c.Rerun {
			how = "and did so again"
		}
		a.say("entry %d: `%s` %s on tree %.12s in %s, %s", c.Entry, oneLine(c.Command), oneLine(c.Outcome), c.Tree, c.State, how)
	}
	for _, d := range r.Decisions {
		a.say("entry %d: %s at %s, %s, signed by %s", d.Entry, d.Kind, d.State, d.Time.Format(time.RFC3339), cmp.Or(d.Signer, "nobody"))
	}
	if r.Approved != nil {
		a.say("the approval of %s was for tree %.12s", r.Approved.State, r.Approved.Tree)
	}
	switch r.SignedThrough {
	case 0:
		a.say("no entry is signed, so anyone could have written this record")
	case r.Entries:
		a.say("signatures cover all %d entries", r.Entries)
	default:
		a.say("signatures cover entries 1 to %d of %d; anyone could have written the rest", r.SignedThrough, r.Entries)
	}
}

// export writes the record of a run to a file, or to stdout for "-".
func (a *app) export(r *machine.Runtime, run, file string) error {
	var rec *audit.Record
	write := func(w io.Writer) (err error) {
		rec, err = audit.Write(a.ctx, r, run, w)
		return err
	}
	if file == "-" {
		return write(resultWriter{a})
	}
	if err := wholefile.Write(file, write); err != nil {
		return err
	}
	if a.json {
		a.printJSON(struct {
			Run     string `json:"run"`
			File    string `json:"file"`
			Entries int    `json:"entries"`
			Head    string `json:"head"`
		}{run, file, len(rec.Entries), rec.Head})
	} else {
		a.say("wrote %d entries of %s to %s", len(rec.Entries), run, file)
	}
	return nil
}

// A resultWriter is stdout. Once it has been written to, no error object may follow.
type resultWriter struct{ *app }

func (w resultWriter) Write(p []byte) (int, error) {
	w.printed = true
	return w.stdout.Write(p)
}
