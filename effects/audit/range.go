package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/machine"
)

// A Range is the commits of a change, newest first, and the sound records that cover them.
type Range struct {
	Commits []RangeCommit `json:"commits"`
	Records []*Report     `json:"records"`
}

// A RangeCommit has either Covered or Problem.
type RangeCommit struct {
	Commit  string `json:"commit"`
	Subject string `json:"subject"`
	Covered string `json:"covered,omitempty"` // "approved", "rebased" or "merge"
	Run     string `json:"run,omitempty"`     // whose record covers it; a clean merge needs none
	Problem string `json:"problem,omitempty"`
}

const (
	asApproved = "approved"
	asRebased  = "rebased"
	asMerge    = "merge"
)

// A ranger audits the notes that may cover some commits.
type ranger struct {
	*auditor
	commits []git.Commit
	notes   map[string]string      // blobs, by commit
	faults  map[string]error       // of each blob that has been audited
	covered map[string]RangeCommit // by commit
	records []*Report
}

// CheckRange looks in the notes for a record that covers each commit which head has and base lacks.
// Trust defaults to base. If a commit has none, it gives the Range and a [Finding].
func CheckRange(ctx context.Context, base, head string, opts Options) (found *Range, err error) {
	if len(opts.Trust) == 0 {
		opts.Trust = []string{base}
	}
	err = withAuditor(ctx, opts, func(a *auditor) error {
		r := &ranger{auditor: a, faults: map[string]error{}, covered: map[string]RangeCommit{}, records: []*Report{}}
		if err := r.list(ctx, base, head); err != nil {
			return err
		}
		for _, c := range r.commits {
			if err := r.cover(ctx, c); err != nil {
				return err
			}
		}
		found, err = r.result()
		return err
	})
	return found, err
}

func (r *ranger) list(ctx context.Context, base, head string) (err error) {
	if base, err = r.repo.MustCommit(ctx, base); err != nil {
		return err
	}
	if head, err = r.repo.MustCommit(ctx, head); err != nil {
		return err
	}
	if r.commits, err = r.repo.Commits(ctx, head, base); err != nil {
		return err
	}
	slices.Reverse(r.commits)
	r.notes, err = r.repo.Notes(ctx, git.Records)
	return err
}

// cover tries a commit's own note, and then those of commits that it may be a rebase of.
func (r *ranger) cover(ctx context.Context, c git.Commit) error {
	if c.IsMerge() {
		repo, err := r.beside(ctx, &Record{})
		if err != nil {
			return err
		}
		if clean, err := isCleanMerge(ctx, repo, c); clean || err != nil {
			r.covered[c.ID] = RangeCommit{Covered: asMerge}
			return err
		}
	}
	if err := r.try(ctx, c, c.ID); err != nil || r.covered[c.ID].Covered != "" || len(r.notes) == 0 {
		return err
	}
	others, err := r.repo.NotesHolding(ctx, git.Records, mark(c))
	for i := 0; i < len(others) && err == nil; i++ {
		err = r.try(ctx, c, others[i])
	}
	return err
}

// try audits the note of a commit, if c is still in need of one. What is wrong with it becomes c's problem.
func (r *ranger) try(ctx context.Context, c git.Commit, noted string) error {
	blob := r.notes[noted]
	if blob == "" || r.covered[c.ID].Covered != "" {
		return nil
	}
	fault, known := r.faults[blob]
	if !known {
		fault = r.audit(ctx, blob)
		r.faults[blob] = fault
	}
	if code := machine.CodeOf(fault); fault != nil && code != machine.Refused && code != machine.Invalid {
		return fault
	}
	if so := r.covered[c.ID]; so.Covered == "" && so.Problem == "" {
		r.covered[c.ID] = RangeCommit{Problem: "its record is for other commits"}
		if e, ok := errors.AsType[*machine.Error](fault); ok {
			r.covered[c.ID] = RangeCommit{Problem: strings.TrimSuffix("its record does not hold: "+e.Message+"; "+e.Hint, "; ")}
		}
	}
	return nil
}

func (r *ranger) audit(ctx context.Context, blob string) error {
	dir := filepath.Join(r.scratch, blob)
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	in, out := io.Pipe()
	defer in.Close()
	go func() { out.CloseWithError(r.repo.ReadBlob(ctx, blob, out)) }()
	rec, err := readFrom(ctx, in, dir)
	if err != nil {
		return err
	}
	report, err := r.check(ctx, rec)
	if err == nil {
		err = r.refuseWeaker(ctx, report)
	}
	if err != nil {
		return err
	} else if report.Approved == nil {
		return unbound("any commit")
	}
	repo, err := r.beside(ctx, rec)
	if err != nil {
		return err
	}
	approved, err := approvedCommits(ctx, repo, report.bound)
	if err != nil {
		return err
	}
	found, err := match(ctx, repo, approved, r.commits)
	for id, how := range found {
		r.covered[id] = RangeCommit{Covered: how, Run: report.Run}
	}
	if len(found) > 0 {
		r.records = append(r.records, report)
	}
	return err
}

// refuseWeaker keeps an unsigned record of one lifecycle from getting round the approvers of another.
func (r *ranger) refuseWeaker(ctx context.Context, report *Report) error {
	if r.Lifecycle != "" || report.SignedThrough > 0 {
		return nil
	}
	names, err := r.ownLifecycles(ctx, r.auditor.commits[0])
	for _, name := range names {
		src, broken := r.find(ctx, holding{commit: r.auditor.commits[0]}, name)
		if broken != nil {
			continue
		}
		if sp, broken := r.load(src); broken == nil && len(sp.Approvers) > 0 {
			return findingf(0, "to accept it, give --lifecycle "+report.Source,
				"it is an unsigned record of %s, and %s has approvers at %s", report.Source, name, r.Trust[0])
		}
	}
	return err
}

func (r *ranger) result() (*Range, error) {
	found := &Range{Commits: []RangeCommit{}, Records: r.records}
	var lines []string
	for _, c := range r.commits {
		so := r.covered[c.ID]
		if so.Commit, so.Subject = c.ID, c.Subject(); so.Covered == "" {
			lack := "it has no record"
			if c.IsMerge() {
				lack = "it is a merge with changes of its own, and has no record"
			}
			so.Problem = cmp.Or(so.Problem, lack)
			lines = append(lines, fmt.Sprintf("%.12s %q: %s", c.ID, so.Subject, so.Problem))
		}
		found.Commits = append(found.Commits, so)
	}
	if lines == nil {
		return found, nil
	}
	hint := ""
	if len(r.notes) == 0 {
		hint = "there are no records here at all; `git fetch origin " + git.Records + ":" + git.Records + "` gets those that were pushed"
	}
	return found, findingf(0, hint, "%s", strings.Join(lines, "\n"))
}
