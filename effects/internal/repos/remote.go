package repos

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/effects/internal/intent"
	"github.com/machine/machine/effects/internal/proc"
	"github.com/machine/machine/machine"
)

type fetchArgs struct {
	Dir     string       `json:"dir"`
	Remote  string       `json:"remote"`
	Branch  string       `json:"branch"`
	Timeout proc.Timeout `json:"timeout"`
}

type fetchResult struct {
	Problem string `json:"problem"`
	Commit  string `json:"commit"`
}

func (with fetchArgs) open(ctx context.Context, req machine.Request) (git.Remote, error) {
	repo, err := intent.Repo(ctx, req, with.Dir)
	if err != nil {
		return git.Remote{}, err
	}
	return repo.Remote(ctx, with.Remote)
}

func gitFetch(ctx context.Context, req machine.Request, with fetchArgs) (out fetchResult, err error) {
	remote, err := with.open(ctx, req)
	if err == nil {
		limited, cancel := with.Timeout.Limit(ctx)
		defer cancel()
		if out.Commit, err = remote.FetchBranch(limited, with.Branch); err != nil {
			out.Commit, _ = remote.Commit(ctx, remote.Tracking(with.Branch))
		} else if out.Commit == "" {
			err = git.Problem(fmt.Sprintf("%s has no branch %s", with.Remote, with.Branch))
		}
	}
	out.Problem, err = git.SplitProblem(err)
	return out, err
}

type pushArgs struct {
	fetchArgs
	Commit string   `json:"commit"`
	Lease  []string `json:"lease"`
	Note   string   `json:"note"`
}

type pushResult struct {
	Status  string `json:"status"`
	Problem string `json:"problem"`
	Head    string `json:"head"`
}

// A pusher carries out one git.push effect.
type pusher struct {
	pushArgs
	req    machine.Request
	remote git.Remote
	hooked bool // the pre-push hook has passed
}

// pushTries bounds the times that a push starts again because others have added notes meanwhile.
const pushTries = 8

func gitPush(ctx context.Context, req machine.Request, with pushArgs) (out pushResult, err error) {
	p := &pusher{pushArgs: with, req: req}
	if p.remote, err = with.open(ctx, req); err == nil {
		p.Commit, err = p.remote.MustCommit(ctx, with.Commit)
	}
	if err == nil {
		limited, cancel := with.Timeout.Limit(ctx)
		defer cancel()
		if out, err = p.push(limited); with.Note != "" {
			err = cmp.Or(err, p.remote.Drop(context.WithoutCancel(ctx), git.NotesRef(req.Run)))
		}
	}
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		err = git.Problem("the push to " + with.Remote + " did not end in time")
	}
	if out.Problem, err = git.SplitProblem(err); out.Problem != "" {
		out.Status = "failed"
	}
	return out, err
}

// push looks first, so a retry finds what an earlier try has done.
func (p *pusher) push(ctx context.Context) (pushResult, error) {
	ref := git.BranchRef(p.Branch)
	var failure error
	var tried [2]string
	for range pushTries {
		has, err := p.remote.List(ctx, ref, git.Records)
		if now := [2]string{has[ref], has[git.Records]}; err != nil || failure != nil && now == tried {
			return pushResult{}, cmp.Or(failure, err)
		} else if tried = now; !slices.Contains(append(p.Lease, "", p.Commit), has[ref]) {
			head, err := p.remote.FetchBranch(ctx, p.Branch)
			return pushResult{Status: "moved", Head: head}, err
		}
		updates, err := p.updates(ctx, has)
		if err != nil {
			return pushResult{}, err
		}
		if len(updates) > 0 {
			if failure = p.remote.Push(ctx, updates...); failure != nil {
				continue
			}
		}
		if p.Note != "" {
			err = p.remote.MergeNotes(ctx, git.Records, git.NotesRef(p.req.Run))
		}
		return pushResult{Status: "pushed", Head: p.Commit}, err
	}
	return pushResult{}, failure
}

// updates lists what the remote lacks. The note is added to the remote's own, so no other leaves this repository.
func (p *pusher) updates(ctx context.Context, has map[string]string) (updates []git.Update, err error) {
	if branch := (git.Update{Ref: git.BranchRef(p.Branch), From: has[git.BranchRef(p.Branch)], To: p.Commit}); branch.From != branch.To {
		if err := p.runHooks(ctx, branch); err != nil {
			return nil, err
		}
		if old, _ := p.remote.Commit(ctx, branch.From); old != "" {
			if err := p.remote.Keep(ctx, git.RunRef(p.req.Run, "replaced", old), old); err != nil {
				return nil, err
			}
		}
		updates = append(updates, branch)
	}
	if p.Note == "" {
		return updates, nil
	}
	draft, notes := git.NotesRef(p.req.Run), git.Update{Ref: git.Records}
	if err = p.remote.Drop(ctx, draft); err == nil && has[git.Records] != "" {
		notes.From, err = p.remote.Fetch(ctx, git.Records, draft)
	}
	if err == nil {
		err = p.remote.Attach(ctx, draft, p.Note, p.Commit)
	}
	if err == nil {
		notes.To, err = p.remote.MustCommit(ctx, draft)
	}
	if notes.From != notes.To {
		updates = append(updates, notes)
	}
	return updates, err
}

func (p *pusher) runHooks(ctx context.Context, u git.Update) error {
	if p.hooked {
		return nil
	}
	hooks, err := p.remote.Hooks(ctx, "pre-push")
	line := fmt.Sprintln(u.Ref, u.To, u.Ref, cmp.Or(u.From, strings.Repeat("0", len(u.To))))
	for i := 0; i < len(hooks) && err == nil; i++ {
		err = hookRunner{p.req, p.remote.Repo, p.Timeout}.run(ctx, hooks[i], line, p.Remote, p.remote.URL)
	}
	p.hooked = err == nil
	return err
}
