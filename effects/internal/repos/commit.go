package repos

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/effects/internal/intent"
	"github.com/machine/machine/effects/internal/proc"
	"github.com/machine/machine/machine"
)

type commitArgs struct {
	Dir     string       `json:"dir"`
	Tree    string       `json:"tree"`
	Message string       `json:"message"`
	Branch  string       `json:"branch"`
	Ignore  git.Paths    `json:"ignore"`
	Tidy    string       `json:"tidy"`
	Fold    bool         `json:"fold"`
	Timeout proc.Timeout `json:"timeout"`
}

type commitResult struct {
	Problem string `json:"problem"`
	Commit  string `json:"commit"`
	Message string `json:"message"`
}

// A committer carries out one git.commit effect.
type committer struct {
	commitArgs
	req  machine.Request
	repo *git.Repo
}

func gitCommit(ctx context.Context, req machine.Request, with commitArgs) (out commitResult, err error) {
	if err := with.Ignore.Validate(); err != nil {
		return out, err
	}
	repo, err := intent.Repo(ctx, req, with.Dir)
	if err == nil && with.Branch != "" {
		err = repo.Require(ctx, req.Path(with.Dir), with.Branch)
	}
	if err == nil {
		with.Tree, err = repo.Tree(ctx, with.Tree)
	}
	if err == nil {
		out.Commit, err = committer{with, req, repo}.commit(ctx)
	}
	if err == nil {
		out.Message, err = repo.Message(ctx, out.Commit)
	}
	out.Problem, err = git.SplitProblem(err)
	return out, err
}

// commit changes one ref, last. So a retry finds that either nothing or all has been done.
func (c committer) commit(ctx context.Context) (string, error) {
	head, err := c.repo.Commit(ctx, "HEAD")
	if err != nil {
		return "", err
	}
	parent, err := c.parent(ctx, head)
	if err != nil {
		return "", err
	}
	var tree string
	if parent != "" {
		if tree, err = c.repo.Tree(ctx, parent); err != nil {
			return "", err
		}
	}
	commit := parent
	if tree != c.Tree {
		message, err := c.runHooks(ctx)
		if err != nil {
			return "", err
		}
		if commit, err = c.repo.NewCommit(ctx, c.Tree, message, parent); err != nil {
			return "", err
		}
	}
	subject, _, _ := strings.Cut(c.Message, "\n")
	return commit, c.repo.MoveHead(ctx, head, commit, "commit: "+subject)
}

// parent is head, unless the history is to be tidied.
func (c committer) parent(ctx context.Context, head string) (string, error) {
	if c.Tidy == "" || head == "" {
		return head, nil
	}
	base, err := c.repo.MustCommit(ctx, c.Tidy)
	if err != nil {
		return "", err
	}
	if replace, err := c.replaces(ctx, base, head); err != nil || !replace {
		return head, err
	}
	return base, c.repo.Keep(ctx, git.RunRef(c.req.Run, "replaced", head), head)
}

// replaces reports whether the commits after base give way to one.
func (c committer) replaces(ctx context.Context, base, head string) (bool, error) {
	if saved, err := c.repo.HasOwn(ctx, base, head); saved || err != nil {
		return saved, err
	}
	if !c.Fold || base == head {
		return c.repo.Strays(ctx, base, head, c.Tree)
	}
	ahead, errAhead := c.repo.Ahead(ctx, head, base)
	tree, errTree := c.repo.Tree(ctx, head)
	message, errMessage := c.repo.Message(ctx, head)
	return ahead != 1 || tree != c.Tree || message != strings.TrimSpace(c.Message), errors.Join(errAhead, errTree, errMessage)
}

// runHooks shows the tree to the hooks as staged, and returns the message as they leave it.
func (c committer) runHooks(ctx context.Context) (string, error) {
	file, err := intent.File(c.req, "messages")
	if err != nil {
		return "", err
	}
	hooks, err := c.repo.Hooks(ctx, []string{"pre-commit"},
		[]string{"prepare-commit-msg", "--", file, "message"}, []string{"commit-msg", "--", file})
	if err != nil || len(hooks) == 0 {
		return c.Message, err
	}
	view := git.View{Ignore: c.Ignore, Base: c.Tree, LeaveNew: true}
	before, err := c.repo.Fingerprint(ctx, view)
	if err := errors.Join(err, os.WriteFile(file, []byte(c.Message+"\n"), 0o666)); err != nil {
		return "", err
	}
	staged, err := c.repo.Staged(ctx, c.Tree, func(env []string) error {
		for _, hook := range hooks {
			if err := c.runHook(ctx, env, hook); err != nil {
				return err
			}
		}
		return nil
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
	message, err := os.ReadFile(file)
	return string(message), err
}

func (c committer) runHook(ctx context.Context, env, hook []string) error {
	progress := proc.ShowProgress(c.req.Progress, hook[0])
	defer progress.Close()
	output := &proc.Capture{Limit: 4000}
	cmd := intent.Command(c.req, c.repo.Root, c.Timeout, append([]string{"git", "hook", "run"}, hook...)...)
	cmd.Env = append(cmd.Env, env...)
	cmd.Stdout, cmd.Stderr = output, output
	res, err := proc.Run(ctx, cmd)
	if err != nil || res.Exit == 0 {
		return err
	}
	_, words := res.Ending(c.Timeout)
	return git.Problem(strings.TrimSpace(fmt.Sprintf("the %s hook %s; satisfy it and try again\n%s", hook[0], words, output.Brief())))
}

func (c committer) unchanged(ctx context.Context, from, to string) error {
	changed, err := c.repo.Changed(ctx, from, to)
	if err != nil {
		return err
	}
	var counted []string
	for _, path := range changed {
		if !c.Ignore.Has(path) {
			counted = append(counted, path)
		}
	}
	if counted == nil {
		return nil
	}
	return git.Problem(fmt.Sprintf("a commit hook changed %s, which is no longer what was tested; try again with its changes", listPaths(counted).Text))
}
