package repos

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/effects/internal/intent"
	"github.com/machine/machine/effects/internal/listing"
	"github.com/machine/machine/effects/internal/proc"
	"github.com/machine/machine/machine"
)

type mergeArgs struct {
	Dir      string       `json:"dir"`
	Branch   string       `json:"branch"`
	Commit   string       `json:"commit"`
	Message  string       `json:"message"`
	Base     string       `json:"base"`
	Dry      bool         `json:"dry"`
	Style    string       `json:"style"`
	Fallback string       `json:"fallback"`
	Timeout  proc.Timeout `json:"timeout"`
	Within   *git.Paths   `json:"within"`
	Worktree string       `json:"worktree"`
}

type mergeResult struct {
	Status      string      `json:"status"`
	Onto        string      `json:"onto"`
	Commit      string      `json:"commit"`
	Tree        string      `json:"tree"`
	Conflicts   pathListing `json:"conflicts"`
	Problem     string      `json:"problem,omitempty"`
	Rebased     bool        `json:"rebased,omitempty"`
	Empty       bool        `json:"empty,omitempty"`
	Outside     string      `json:"outside,omitempty"`
	Unpublished string      `json:"unpublished,omitempty"`
}

// A merger carries out one git.merge effect.
type merger struct {
	mergeArgs
	req    machine.Request
	repo   *git.Repo
	shared string // the merge base
	out    mergeResult
}

func gitMerge(ctx context.Context, req machine.Request, with mergeArgs) (out mergeResult, err error) {
	m := &merger{mergeArgs: with, req: req, out: mergeResult{Conflicts: listPaths(nil)}}
	if m.repo, err = intent.Repo(ctx, req, with.Dir); err == nil {
		err = m.relate(ctx)
	}
	if err == nil && m.out.Tree != "" {
		err = m.inspect(ctx)
	}
	if err == nil && m.out.Tree != "" && m.out.Status != "contained" {
		err = m.shape(ctx)
	}
	return m.out, err
}

// relate finds the status and the tree.
func (m *merger) relate(ctx context.Context) (err error) {
	repo, out := m.repo, &m.out
	if out.Onto, err = repo.Tip(ctx, m.Branch); err != nil {
		return err
	}
	if m.Commit, err = repo.MustCommit(ctx, m.Commit); err != nil {
		return err
	}
	if m.shared, err = repo.MergeBase(ctx, out.Onto, m.Commit); err != nil {
		return err
	}
	intact := true
	if m.Base != "" && m.Base != m.shared {
		if intact, err = holds(ctx, repo, out.Onto, m.Base); err != nil {
			return err
		}
	}
	switch {
	case m.shared == m.Commit:
		out.Status, out.Commit = "contained", out.Onto
	case !intact:
		out.Status = "rewound"
		return nil
	case m.shared == out.Onto:
		out.Status, out.Commit = "forward", m.Commit
	default:
		var conflicts []string
		out.Tree, conflicts, err = repo.MergeTrees(ctx, out.Onto, m.Commit)
		if out.Status = "merged"; out.Tree == "" {
			m.conflict(conflicts, "")
		}
		return err
	}
	out.Tree, err = repo.Tree(ctx, out.Commit)
	return err
}

func (m *merger) conflict(paths []string, problem string) {
	m.out = mergeResult{Status: "conflict", Onto: m.out.Onto, Conflicts: listPaths(paths), Problem: problem}
}

// holds reports whether the commit id tip is rev or descends from it.
func holds(ctx context.Context, repo *git.Repo, tip, rev string) (bool, error) {
	id, err := repo.MustCommit(ctx, rev)
	if err != nil {
		return false, err
	}
	return repo.Holds(ctx, tip, id)
}

// inspect looks at what the branch would gain.
func (m *merger) inspect(ctx context.Context) error {
	before, err := m.repo.Tree(ctx, m.out.Onto)
	m.out.Empty = before == m.out.Tree
	moved := m.Within != nil && m.out.Status == "merged"
	if err != nil || !moved && m.Worktree == "" {
		return err
	}
	changes, err := m.repo.Diff(ctx, before, m.out.Tree)
	if err != nil {
		return err
	}
	if moved {
		own, err := m.repo.Changed(ctx, m.shared, m.Commit)
		if err != nil {
			return err
		}
		slices.Sort(own)
		m.out.Outside = listChanges(slices.DeleteFunc(slices.Clone(changes), func(c git.Change) bool {
			_, shown := slices.BinarySearch(own, c.Path)
			return shown || m.Within.Has(c.Path)
		}), 0).Text
	}
	var lost []string
	for _, c := range changes {
		if s, is := c.Submodule(); is && m.Worktree != "" {
			if only, err := m.onlyInWorktree(ctx, s); err != nil {
				return err
			} else if only {
				lost = append(lost, s.Path)
			}
		}
	}
	m.out.Unpublished = listing.Files(lost)
	return nil
}

// onlyInWorktree reports whether those who get the branch could not fetch the commit of a submodule.
func (m *merger) onlyInWorktree(ctx context.Context, s git.Submodule) (bool, error) {
	worktree, err := intent.Repo(ctx, m.req, m.Worktree)
	if problem, err := git.SplitProblem(err); problem != "" || err != nil {
		return false, err
	}
	if unpublished, err := worktree.Unpublished(ctx, s); err != nil || !unpublished || git.IsRemote(m.Branch) {
		return unpublished, err
	}
	has, err := m.repo.Has(ctx, s)
	return !has, err
}

// shape makes the history that leads to the tree.
func (m *merger) shape(ctx context.Context) (err error) {
	if m.repo.JustAfter(m.Commit, m.out.Onto) {
		return nil // it suits every style
	}
	var forbids string
	if m.Style == "merge" && m.out.Status == "merged" || m.Style == "either" {
		if forbids, err = m.repo.ForbidsMerges(ctx, m.Branch); err != nil {
			return err
		}
	}
	switch {
	case m.Style == "merge" && forbids != "":
		m.conflict(nil, fmt.Sprintf("git's setting %s forbids a merge commit", forbids))
	case m.Style == "rebase" || forbids != "":
		err = m.rebase(ctx)
	case m.out.Status == "merged" && !m.Dry:
		err = m.merge(ctx)
	}
	if err != nil || m.out.Status != "merged" || m.Dry {
		return err
	}
	return intent.KeepMerge(ctx, m.req, m.repo, m.out.Commit)
}

func (m *merger) rebase(ctx context.Context) error {
	commits, err := m.repo.Commits(ctx, m.Commit, m.out.Onto)
	if err != nil || m.out.Status == "forward" && !slices.ContainsFunc(commits, git.Commit.IsMerge) {
		return err
	}
	if m.out.Status, m.out.Commit, m.out.Rebased = "merged", "", true; m.Dry {
		return nil
	}
	tip, conflicts, err := m.repo.Rebase(ctx, m.out.Onto, commits)
	if err != nil || tip == "" {
		m.conflict(conflicts, "its commits do not apply one by one, in "+listing.Files(conflicts))
		return err
	}
	tree, err := m.repo.Tree(ctx, tip)
	if m.out.Commit = tip; tree != m.out.Tree {
		m.conflict(nil, "its commits give other files without the merges among them")
	}
	return err
}

func (m *merger) merge(ctx context.Context) (err error) {
	commit := git.Commit{Tree: m.out.Tree, Parents: []string{m.out.Onto, m.Commit}, Message: m.Message}
	if m.Style != "" {
		commit.Message, err = m.acceptedMessage(ctx)
		if refusal, is := errors.AsType[git.Problem](err); is {
			m.conflict(nil, "the merge commit is refused: "+string(refusal))
			return nil
		}
	}
	if err == nil {
		m.out.Commit, err = m.repo.NewCommit(ctx, commit)
	}
	return err
}

func (m *merger) acceptedMessage(ctx context.Context) (string, error) {
	hooks, err := m.repo.Hooks(ctx, "prepare-commit-msg", "commit-msg")
	if err != nil {
		return "", err
	}
	runner := hookRunner{m.req, m.repo, m.Timeout}
	message, err := runner.onMessage(ctx, hooks, m.Message, "merge")
	if _, refused := errors.AsType[git.Problem](err); refused && m.Fallback != "" {
		return runner.onMessage(ctx, hooks, m.Fallback, "merge")
	}
	return message, err
}
