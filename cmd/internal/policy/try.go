package policy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/cuecontext"

	"github.com/machine/machine/effects"
	"github.com/machine/machine/machine"

	_ "embed"
)

//go:embed try.cue
var trial string

// A Trial is how the oracle did on the commit that is checked out.
type Trial struct {
	Command string `json:"command"`
	Outcome string `json:"outcome"`
	OK      bool   `json:"ok"`
	Ending  string `json:"ending"`
	Output  string `json:"output"`
	Tests   struct {
		Named   bool `json:"named"`
		Passed  int  `json:"passed"`
		Failed  int  `json:"failed"`
		Skipped int  `json:"skipped"`
	} `json:"tests"`
}

func derive(settings json.RawMessage, main string) cue.Value {
	c := cuecontext.New()
	return c.CompileString(trial).FillPath(cue.ParsePath("settings"), c.CompileBytes(settings)).FillPath(cue.ParsePath("main"), main)
}

// Fit reports whether tasks can go on from there. They tolerate tests that fail by name.
func (t *Trial) Fit() bool {
	return t.OK || t.Outcome == "failed" && t.Tests.Failed > 0 && t.Tests.Passed > 0
}

// Try runs setup and the oracle of task's settings in a clean checkout. Req gives the main checkout and the store.
func Try(ctx context.Context, settings json.RawMessage, req machine.Request) (t *Trial, err error) {
	if req.With, err = derive(settings, req.Dir).LookupPath(cue.ParsePath("with")).MarshalJSON(); err != nil {
		return nil, fmt.Errorf("prepare to try the policy: %w", err)
	}
	if req.RunDir, err = os.MkdirTemp("", "machine-init-"); err != nil {
		return nil, err
	}
	defer os.RemoveAll(req.RunDir)
	req.Run, req.Key = "init policy", "try"
	check := effects.Handlers()["check"]
	out, err := check.Run(ctx, req)
	if err == nil {
		err = json.Unmarshal(out, &t)
	}
	if keeper, ok := check.(interface {
		Forget(context.Context, machine.Request) error
	}); ok {
		err = errors.Join(err, keeper.Forget(context.WithoutCancel(ctx), req))
	}
	return t, err
}
