package view

import (
	"slices"

	"github.com/machine/machine/effects/audit"
)

// A Range is the audit of a change's commits.
type Range struct {
	*audit.Range
	Error *Failure `json:"error,omitempty"`
}

// Text gives the records, and then the commits that they cover. The error names the others.
func (r Range) Text() string {
	var out lines
	for _, report := range r.Records {
		out.add("%s\n", Audit{report}.Text())
	}
	for _, c := range r.Commits {
		how := map[string]string{"approved": "approved in run ", "rebased": "a clean rebase of what was approved in run ", "merge": "a clean merge"}
		if c.Covered != "" {
			out.add("ok: %.12s %q: %s%s", c.Commit, c.Subject, how[c.Covered], c.Run)
		}
	}
	if len(r.Commits) == 0 {
		out.add("ok: the range has no commits")
	}
	if slices.ContainsFunc(r.Records, func(report *audit.Report) bool { return report.SignedThrough == 0 }) {
		out.add("without approvers, a record can be forged: this shows only that no step was skipped by mistake")
	}
	return out.String()
}
