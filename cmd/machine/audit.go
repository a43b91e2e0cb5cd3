package main

import (
	"cmp"
	"strings"

	"github.com/machine/machine/cmd/internal/app"
	"github.com/machine/machine/cmd/internal/argv"
	"github.com/machine/machine/effects/audit"
)

type auditCmd struct {
	File      string   `arg:"" optional:"" help:"A record from log --export; - is stdin."`
	Range     *string  `placeholder:"BASE..HEAD" help:"In place of a file: require a record in the git notes for each of these commits."`
	Trust     []string `placeholder:"REF" sep:"none" help:"The commit whose spec and approvers count. Default: HEAD, or the BASE of a range. Repeat it to accept older specs too."`
	Lifecycle *string  `placeholder:"NAME" help:"The lifecycle that the run must have followed. Default: the one it names."`
	Commit    *string  `placeholder:"REV" help:"Require that the last approval was for this commit, or for what it cleanly merges or rebases."`
	Rerun     bool     `help:"Repeat the recorded checks at their trees, in a fresh clone. This runs commands from the record."`
}

func (auditCmd) Help() string {
	return `Checks the hash chain, replays every step, compares the spec with the trusted one and verifies the signatures. If the record is wrong, it says at which entry and exits 3. In CI, trust the base branch, never the change under review.

Example:

	machine audit --range origin/main..HEAD --lifecycle task
	machine audit T1.record --trust origin/main --lifecycle task --commit HEAD`
}

func (cmd auditCmd) Run(c *console) error {
	opts := audit.Options{Trust: cmd.Trust, Rerun: cmd.Rerun, Lifecycle: *cmp.Or(cmd.Lifecycle, new("")), Commit: *cmp.Or(cmd.Commit, new(""))}
	// An unset variable in a CI script must not switch a check off.
	if cmd.Lifecycle != nil && opts.Lifecycle == "" || cmd.Commit != nil && opts.Commit == "" {
		return app.Invalid("--lifecycle and --commit cannot be empty")
	}
	if cmd.Range != nil {
		base, head, _ := strings.Cut(*cmd.Range, "..")
		if base == "" || head == "" || head[0] == '.' {
			return app.Invalid("--range is %q, not two commits as in origin/main..HEAD", *cmd.Range)
		} else if cmd.File != "" || cmd.Commit != nil {
			return app.Invalid("--range finds its own records and commits, so it takes no file and no --commit")
		}
		return c.show(c.AuditRange(c.ctx, base, head, opts))
	} else if cmd.File == "" {
		return app.Invalid("name a record's file, or give --range")
	}
	record, err := argv.OpenInput(cmd.File, c.stdin)
	if err != nil {
		return err
	}
	defer record.Close()
	return c.show(c.Audit(c.ctx, record, opts))
}
