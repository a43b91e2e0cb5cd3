package repos

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/effects/internal/intent"
	"github.com/machine/machine/effects/internal/listing"
	"github.com/machine/machine/effects/internal/proc"
	"github.com/machine/machine/machine"
)

type commitArgs struct {
	Dir      string       `json:"dir"`
	Tree     string       `json:"tree"`
	Message  string       `json:"message"`
	Branch   string       `json:"branch"`
	Ignore   git.Paths    `json:"ignore"`
	Tidy     string       `json:"tidy"`
	History  string       `json:"history"`
	Insist   bool         `json:"insist"`
	Made     string       `json:"made"`
	Deferred bool         `json:"deferred"`
	Timeout  proc.Timeout `json:"timeout"`
}

type commitResult struct {
	Problem  string   `json:"problem"`
	Commit   string   `json:"commit"`
	Message  string   `json:"message"`
	Made     string   `json:"made,omitempty"`
	Replaced int      `json:"replaced,omitempty"`
	Commits  []string `json:"commits,omitempty"`
	Strays   string   `json:"strays,omitempty"`
	Unhooked bool     `json:"unhooked,omitempty"`
	Deferred bool     `json:"deferred,omitempty"`
}

// A committer carries out one git.commit effect.
type committer struct {
	commitArgs
	req   machine.Request
	repo  *git.Repo
	hooks []git.Hook
	// withheld says that there are hooks, which the caller has turned off.
	withheld bool

	head, base string       // base is the id of Tidy, or ""
	commits    []git.Commit // between them
}

func gitCommit(ctx context.Context, req machine.Request, with commitArgs) (out commitResult, err error) {
	if err := with.Ignore.Validate(); err != nil {
		return out, err
	}
	c := &committer{commitArgs: with, req: req}
	if err = c.survey(ctx); err == nil {
		out, err = c.commit(ctx)
	}
	out.Problem, err = git.SplitProblem(err)
	return out, err
}

func (c *committer) survey(ctx context.Context) (err error) {
	c.repo, err = intent.Repo(ctx, c.req, c.Dir)
	if err == nil && c.Branch != "" {
		err = c.repo.Require(ctx, c.req.Path(c.Dir), c.Branch)
	}
	if err == nil {
		c.Tree, err = c.repo.Tree(ctx, c.Tree)
	}
	if err == nil {
		c.hooks, c.withheld, err = c.repo.HooksHere(ctx, "pre-commit", "prepare-commit-msg", "commit-msg")
	}
	if err == nil {
		c.head, err = c.repo.Commit(ctx, "HEAD")
	}
	if err != nil || c.Tidy == "" || c.head == "" {
		return err
	}
	if c.base, err = c.repo.MustCommit(ctx, c.Tidy); err == nil && c.History != "" {
		err = c.startOver(ctx)
	}
	if err == nil {
		c.commits, err = c.repo.Commits(ctx, c.head, c.base)
	}
	return err
}

// startOver takes the branch back to where the first try found it, since its commits decide what is made.
func (c *committer) startOver(ctx context.Context) error {
	mark, err := intent.File(c.req, "heads")
	if err != nil {
		return err
	}
	first, _ := os.ReadFile(mark)
	if !c.req.Retry || !git.IsID(string(first)) {
		return os.WriteFile(mark, []byte(c.head), 0o666)
	} else if string(first) == c.head {
		return nil
	}
	if err := c.keep(ctx, c.head); err != nil {
		return err
	}
	err = c.repo.MoveHead(ctx, c.head, string(first), "commit: start over")
	c.head = string(first)
	return err
}

func (c *committer) keep(ctx context.Context, commit string) error {
	return c.repo.Keep(ctx, git.RunRef(c.req.Run, "replaced", commit), commit)
}

func (c *committer) commit(ctx context.Context) (out commitResult, err error) {
	d, err := c.draft(ctx)
	if err != nil {
		return out, err
	}
	if d.ID != c.head && !slices.Contains(d.Parents, c.head) {
		if err := c.keep(ctx, c.head); err != nil {
			return out, err
		}
	}
	owed := c.Deferred && d.ID != "" && d.ID == c.Made && len(c.commits) > 0
	if owed {
		last := c.commits[len(c.commits)-1]
		d.Commit, d.source = last, []string{"message"}
	}
	if out.Deferred = c.withheld && (d.ID == "" || owed); d.ID == "" || owed {
		message, err := c.runHooks(ctx, d)
		if err != nil {
			return commitResult{}, err
		} else if strings.TrimSpace(message) != strings.TrimSpace(d.Message) {
			d.ID, d.Message = "", message
		}
	}
	if out.Commit, out.Replaced = d.ID, d.replaced; d.ID == "" {
		if out.Commit, err = c.repo.NewCommit(ctx, d.Commit); err != nil {
			return out, err
		}
	}
	if err := c.repo.MoveHead(ctx, c.head, out.Commit, "commit: "+d.Subject()); err != nil {
		return out, err
	}
	if c.History != "" && (d.ID == "" || d.ID == c.Made) {
		out.Made = out.Commit
	}
	if out.Message, err = c.repo.Message(ctx, out.Commit); err == nil && c.History == "keep" {
		err = c.list(ctx, &out)
	}
	return out, err
}

// list describes the commits that would land.
func (c *committer) list(ctx context.Context, out *commitResult) error {
	commits, err := c.repo.Commits(ctx, out.Commit, c.base)
	if err != nil {
		return err
	}
	signs, err := c.repo.Signs(ctx)
	if err != nil {
		return err
	}
	var each []earlierWork
	for _, commit := range commits {
		if len(commit.Parents) == 1 {
			each = append(each, earlierWork{commit.Parents[0], commit.Tree})
		}
		out.Commits = append(out.Commits, fmt.Sprintf("%.12s %s", commit.ID, commit.Message))
		ours := commit.ID == c.Made && !c.Deferred || commit.ID == out.Made
		out.Unhooked = out.Unhooked || !ours && (signs || len(c.hooks) > 0 || c.withheld)
	}
	strays, err := vanished(ctx, c.repo, each, c.Tree)
	out.Strays = listing.Files(strays)
	return err
}

// runHooks shows the whole change to the hooks as staged, and returns the message as they leave it.
func (c *committer) runHooks(ctx context.Context, d draft) (message string, err error) {
	if len(c.hooks) == 0 {
		return d.Message, nil
	}
	view := git.View{Ignore: c.Ignore, Base: c.Tree, LeaveNew: true}
	before, err := c.repo.Fingerprint(ctx, view)
	if err != nil {
		return "", err
	}
	staged, err := c.repo.Staged(ctx, c.head, d.Parents[0], c.Tree, func() (err error) {
		message, err = hookRunner{c.req, c.repo, c.Timeout}.onMessage(ctx, c.hooks, d.Message, d.source...)
		return err
	})
	if err != nil {
		return "", err
	}
	after, err := c.repo.Fingerprint(ctx, view)
	if err != nil {
		return "", err
	}
	for _, ends := range [][2]string{{before.Tree, after.Tree}, {c.Tree, staged}} {
		if err := c.unchanged(ctx, ends[0], ends[1]); err != nil {
			return "", err
		}
	}
	return message, nil
}

func (c *committer) unchanged(ctx context.Context, from, to string) error {
	changed, err := c.repo.Changed(ctx, from, to)
	if changed = slices.DeleteFunc(changed, c.Ignore.Has); err != nil || len(changed) == 0 {
		return err
	}
	return git.Problem(fmt.Sprintf("a commit hook changed %s, which is no longer what was tested; try again with its changes", listing.Files(changed)))
}
