package git

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// A Commit is one of a history, or one that is to be made.
type Commit struct {
	ID, Tree string
	Parents  []string
	Author   Author
	Message  string
	Own      bool // it only saves work, and is not meant for a history
}

// An Author is who wrote a commit. What is left empty is as git would have it.
type Author struct{ Name, Email, Date string }

func (a Author) String() string { return a.Name + " <" + a.Email + ">" }

// Subject is the first line of the message.
func (c Commit) Subject() string {
	subject, _, _ := strings.Cut(c.Message, "\n")
	return subject
}

// IsMerge reports whether c has several parents.
func (c Commit) IsMerge() bool { return len(c.Parents) > 1 }

// Commits lists those that the id tip has and the bases lack, parents first.
func (r *Repo) Commits(ctx context.Context, tip string, bases ...string) (commits []Commit, err error) {
	if slices.Contains(bases, tip) {
		return nil, nil
	}
	out, err := r.ask(ctx, slices.Concat([]string{"log", "-z", "--reverse", "--topo-order", "--no-show-signature", "--encoding=UTF-8", "--date=raw",
		"--format=%H%x00%T%x00%P%x00%an%x00%ae%x00%ad%x00%ce%x00%B", tip, "--not"}, bases, []string{"--"})...)
	if err != nil {
		return nil, err
	}
	for f := range slices.Chunk(records(out), 8) {
		commits = append(commits, Commit{f[0], f[1], strings.Fields(f[2]), Author{f[3], f[4], f[5]}, strings.TrimSpace(f[7]), f[6] == ownEmail})
	}
	return commits, nil
}

// Before gives the parents of the latest commits of rev that have changed a path, newest first.
func (r *Repo) Before(ctx context.Context, rev, path string, most int) ([]string, error) {
	out, err := r.ask(ctx, "log", "--format=%P", "--no-show-signature", "--first-parent", fmt.Sprint("-", most), rev, "--", path)
	return strings.Fields(out), err
}

// Subjects gives those of some subjects that a commit in the history of rev has.
func (r *Repo) Subjects(ctx context.Context, rev string, among []string) ([]string, error) {
	args := []string{"log", "-z", "--no-show-signature", "--encoding=UTF-8", "--format=%s", "--fixed-strings"}
	for _, subject := range among {
		args = append(args, "--grep="+subject)
	}
	out, err := r.ask(ctx, append(args, "--end-of-options", rev, "--")...)
	seen := records(out)
	return slices.DeleteFunc(slices.Clone(among), func(subject string) bool { return !slices.Contains(seen, subject) }), err
}

// Credit adds a Co-authored-by trailer to a message for each author that it does not have.
func (r *Repo) Credit(ctx context.Context, message string, authors []string) (string, error) {
	if len(authors) == 0 {
		return message, nil
	}
	args := []string{"interpret-trailers", "--no-divider", "--if-exists=addIfDifferent"}
	for _, author := range authors {
		args = append(args, "--trailer=Co-authored-by: "+author)
	}
	return r.run(ctx, call{args: args, stdin: message + "\n"})
}

// Pick applies what changed from the commit from to a tree to another tree or commit, as a rebase would.
// It returns the new tree, or "" and the files that conflict.
func (r *Repo) Pick(ctx context.Context, onto, from, to string) (tree string, conflicts []string, err error) {
	// Before git 2.40, only a common parent can choose the base of a merge.
	sides := []string{onto, to}
	for i, side := range sides {
		if sides[i], err = r.OwnCommit(ctx, side+"^{tree}", "One side of a merge", from); err != nil {
			return "", nil, err
		}
	}
	return r.MergeTrees(ctx, sides[0], sides[1])
}

// Rebase makes commits anew on the commit onto, leaving out merges and what changes nothing there.
// It returns the last, or "" and the files that conflict. No ref moves.
func (r *Repo) Rebase(ctx context.Context, onto string, commits []Commit) (tip string, conflicts []string, err error) {
	tip = onto
	for _, c := range commits {
		if len(c.Parents) != 1 {
			continue
		} else if c.Parents[0] == tip {
			tip = c.ID
			continue
		}
		before, err := r.Tree(ctx, tip)
		if err != nil {
			return "", nil, err
		}
		if c.Tree, conflicts, err = r.Pick(ctx, before, c.Parents[0], c.Tree); err != nil || c.Tree == "" {
			return "", conflicts, err
		} else if c.Tree == before {
			continue
		}
		c.Parents = []string{tip}
		if tip, err = r.NewCommit(ctx, c); err != nil {
			return "", nil, err
		}
	}
	return tip, nil, nil
}

// ForbidsMerges names the setting, if any, by which git makes no merge commit on a branch.
func (r *Repo) ForbidsMerges(ctx context.Context, branch string) (string, error) {
	options := "branch." + branch + ".mergeOptions"
	own, err := r.lookup(ctx, "config", options)
	if err != nil {
		return "", err
	}
	for _, option := range slices.Backward(strings.Fields(own)) {
		switch option {
		case "--ff-only":
			return options, nil
		case "--ff", "--no-ff":
			return "", nil
		}
	}
	if ff, err := r.lookup(ctx, "config", "merge.ff"); err != nil || ff != "only" {
		return "", err
	}
	return "merge.ff", nil
}
