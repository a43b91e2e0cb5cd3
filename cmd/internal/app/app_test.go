package app

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/machine/machine/cmd/internal/view"
	"github.com/machine/machine/cmd/internal/watchdog"
	"github.com/machine/machine/effects"
	"github.com/machine/machine/machine"
)

func TestMain(m *testing.M) {
	effects.Init()
	watchdog.Init()
	os.Exit(m.Run())
}

const counter = `import ("list", "strings")
name: "counter", initial: "counting"
vars: n: *0 | int
states: counting: on: {
	add: {do: t: {effect: "exec", with: argv: ["true"]}, next: [{set: n: vars.n + 1 + do.t.out.exit}]}
	hoard: next: [{say: "\(len(strings.Join([for i in list.Range(0, 2000*vars.n, 1) {strings.Repeat("x", 999999)}], "")))"}]
	finish: next: "done"
}
states: done: {gate: {ask: "Take \(vars.n)?", reject: "counting"}, final: true, returns: n: vars.n}
`

// project is a caller in a folder of its own, with the given environment.
func project(t *testing.T, env map[string]string) App {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	if err := os.WriteFile(filepath.Join(dir, "counter.cue"), []byte(counter), 0o666); err != nil {
		t.Fatal(err)
	}
	return App{Dir: dir, Getenv: func(name string) string { return env[name] }}
}

// must fails the test at a use case's error.
func must(t *testing.T) func(*view.Run, error) *view.Run {
	return func(run *view.Run, err error) *view.Run {
		if t.Helper(); err != nil {
			t.Error(err)
			return &view.Run{}
		}
		return run
	}
}

// A person answers as told, and notes what they were shown.
type person struct {
	answer error
	shown  *string
}

func (p person) confirm(_ context.Context, _, subject string) error {
	*p.shown = subject
	return p.answer
}

func TestCallersInManyGoroutinesKeepApart(t *testing.T) {
	const steps = 5
	ok := must(t)
	var wg sync.WaitGroup
	for _, owner := range []string{"first", "second"} {
		a := project(t, map[string]string{"MACHINE_OWNER": owner})
		ok(a.Start(t.Context(), "./counter.cue", "c", nil))
		wg.Go(func() {
			var adders sync.WaitGroup
			for range steps {
				adders.Go(func() { ok(a.Step(t.Context(), "c", "add", nil, nil)) })
				adders.Go(func() { ok(a.Status("c")) })
				adders.Go(func() { ok(a.Start(t.Context(), "./counter.cue", "", nil)) })
			}
			adders.Wait()
			run := ok(a.Step(t.Context(), "c", "finish", nil, nil))
			if list, _ := a.Runs(true); run.Owner != owner || run.Instruct != fmt.Sprintf("Take %d?", steps) || len(list.Runs) != steps+1 {
				t.Errorf("%s: got %s, among %d runs", owner, run.Text(), len(list.Runs))
			}
		})
	}
	wg.Wait()
}

func TestADecisionNeedsAPersonAndTheRunAsShown(t *testing.T) {
	env, ok := map[string]string{}, must(t)
	a := project(t, env)
	ok(a.Start(t.Context(), "./counter.cue", "c", nil))
	early, err := a.Prepare("c", machine.Approve, nil)
	var shown string
	yes := Authority{Presence: person{nil, &shown}}
	if _, again := a.Decide(t.Context(), early, yes); err == nil || again == nil || shown != "" {
		t.Fatalf("away from a gate: %v, %v, showing %q", err, again, shown)
	}
	ok(a.Step(t.Context(), "c", "finish", nil, nil))
	d, err := a.Prepare("c", machine.Approve, nil)
	if err != nil {
		t.Fatal(err)
	}
	refuses := func(what string, by Authority, want machine.Code) {
		t.Helper()
		if run, err := a.Decide(t.Context(), d, by); err == nil || machine.CodeOf(err) != want || run.Phase != machine.AtGate {
			t.Errorf("%s: got %v in phase %s", what, err, run.Phase)
		}
	}
	refuses("nobody", Authority{}, machine.Refused)
	refuses("a no", Authority{Presence: person{refused("", "no"), &shown}}, machine.Refused)
	env["MACHINE_RUN"] = "other"
	refuses("a worker", yes, machine.Refused)
	delete(env, "MACHINE_RUN")

	store, err := a.Store()
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	if _, err := store.Send(t.Context(), "c", machine.Input{Kind: machine.Approve}); err == nil {
		t.Error("a front end approved through its store")
	}

	rejection, _ := a.Prepare("c", machine.Reject, nil)
	ok(a.Decide(t.Context(), rejection, yes))
	ok(a.Step(t.Context(), "c", "add", nil, nil))
	ok(a.Step(t.Context(), "c", "finish", nil, nil))
	refuses("an earlier arrival", yes, machine.Stale)
	d, _ = a.Prepare("c", machine.Approve, nil)
	if run := ok(a.Decide(t.Context(), d, yes)); run.Phase != machine.Final || !strings.Contains(shown, "Take 1?") {
		t.Errorf("got %s, showing %q", run.Phase, shown)
	}
}

func TestARunawayEndsOneRequest(t *testing.T) {
	defer watchdog.Isolate()()
	a, ok := project(t, nil), must(t)
	ok(a.Start(t.Context(), "./counter.cue", "c", nil))
	ok(a.Step(t.Context(), "c", "add", nil, nil))
	if run, err := a.Step(t.Context(), "c", "hoard", nil, nil); err == nil || machine.CodeOf(err) != machine.Invalid || !strings.Contains(err.Error(), "more than the limit") {
		t.Fatalf("got %v\n%s", err, run.Text())
	}
	if run := ok(a.Step(t.Context(), "c", "finish", nil, nil)); run.Instruct != "Take 1?" {
		t.Errorf("got %s", run.Text())
	}
}
