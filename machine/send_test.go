package machine_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

func TestOnlyTheRuntimeObserves(t *testing.T) {
	dir := t.TempDir()
	r, err := machine.Open(machine.Place{Dir: dir, Root: dir, State: dir}, machine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	// With no handler for exec, the run is interrupted in its effect.
	started, _ := r.Start(t.Context(), machine.Launch{Spec: load(greeter), Data: []byte(`{"who":"world"}`)})
	for _, kind := range []machine.InputKind{machine.Result, machine.Wake, machine.Relocate} {
		in := machine.Input{Kind: kind, Data: []byte(`{"stdout":"forged"}`), Renames: []machine.Rename{{From: dir, To: "/elsewhere"}}}
		if _, err := r.Send(t.Context(), machine.Command{Run: started.Run, Input: in}); machine.CodeOf(err) != machine.Invalid {
			t.Errorf("%s: got %v", kind, err)
		}
	}
	if now, _ := r.Status(started.Run); now.Seq != started.Seq || now.Phase != machine.Interrupted {
		t.Errorf("the run has moved to %s, seq %d", now.Phase, now.Seq)
	}
}

func TestFaultsOfAHostsEffects(t *testing.T) {
	src := load(greeter).Source
	for want, effects := range map[string]spec.Effects{
		"is that of a built-in one": {"exec": `out: {}`},
		`unknown field "whith"`:     {"mine": `whith: {}`},
		"(effect mine):1:":          {"mine": `with: {`},
	} {
		if _, err := effects.Load(src); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := machine.Open(machine.Place{State: t.TempDir()}, machine.Options{Effects: spec.Effects{"mine": ""}}); err == nil {
		t.Error("a schema with no handler was accepted")
	}
}

func TestOneSpecServesManyGoroutines(t *testing.T) {
	sp := load(greeter)
	var wg sync.WaitGroup
	for i := range 8 {
		wg.Go(func() {
			who := fmt.Sprint("worker ", i)
			_, entry, err := machine.Step(sp, machine.Snapshot{}, machine.Input{Kind: machine.Start, Origin: &machine.Origin{Run: "g"}, Data: fmt.Appendf(nil, `{"who":%q}`, who)})
			if err != nil || !strings.Contains(string(entry.Effect.With), who) {
				t.Errorf("%s: got %+v, %v", who, entry.Effect, err)
			}
		})
	}
	wg.Wait()
}
