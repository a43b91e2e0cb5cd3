// Package notes holds the effect that makes the record of a landing.
package notes

import (
	"context"
	"io"

	"github.com/machine/machine/effects/audit"
	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/effects/internal/intent"
	"github.com/machine/machine/machine"
)

// Handlers returns the effects of this package by name.
func Handlers() map[string]machine.Handler {
	return map[string]machine.Handler{"record": machine.Func(record)}
}

type recordArgs struct {
	audit.Landing
	Dir    string   `json:"dir"`
	Attach []string `json:"attach"`
}

type recordResult struct {
	Problem string `json:"problem"`
	Blob    string `json:"blob"`
}

// record reports every fault as a problem: work that has landed must not wait for its record.
func record(ctx context.Context, req machine.Request, with recordArgs) (out recordResult, err error) {
	if req.Runtime() == nil {
		return recordResult{Problem: "the program that steps this run keeps its journal"}, nil
	}
	if out.Blob, err = write(ctx, req, with); err != nil && ctx.Err() == nil {
		return recordResult{Problem: err.Error()}, nil
	}
	return out, err
}

func write(ctx context.Context, req machine.Request, with recordArgs) (blob string, err error) {
	repo, err := intent.Repo(ctx, req, with.Dir)
	if err != nil {
		return "", err
	}
	in, out := io.Pipe()
	written := make(chan error, 1)
	go func() {
		written <- audit.WriteLanding(ctx, req.Runtime(), req.Run, repo.Root, with.Landing, out)
		out.Close()
	}()
	blob, err = repo.NewBlob(ctx, in)
	in.Close()
	if failure := <-written; err != nil {
		return "", err
	} else if failure != nil {
		return "", failure
	}
	if len(with.Attach) == 0 {
		return blob, repo.Keep(ctx, git.RunRef(req.Run, "records", "last"), blob)
	}
	return blob, repo.Attach(ctx, git.Records, blob, with.Attach...)
}
