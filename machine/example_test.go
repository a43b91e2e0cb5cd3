package machine_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

const greeter = `
name:    "greeter"
initial: "greeting"
input: who: string
vars: said: *"" | string
states: greeting: {
	do: hello: {effect: "exec", with: argv: ["echo", input.who]}
	next: [{to: "done", set: said: do.hello.out.stdout}]
}
states: done: {final: true, returns: said: vars.said}
`

func load(text string) *spec.Spec {
	sp, err := spec.Load(spec.Source{Files: []spec.File{{Name: "example.cue", Text: text}}})
	if err != nil {
		log.Fatal(err)
	}
	return sp
}

// A host of its own stores each entry, runs the effect that it asks for, and steps again.
func ExampleStep() {
	sp := load(greeter)
	s, entry, err := machine.Step(sp, machine.Snapshot{}, machine.Input{Kind: machine.Start, Origin: &machine.Origin{Run: "g1"}, Data: []byte(`{"who":"world"}`)})
	fmt.Println(s.Phase, entry.Effect.Effect, string(entry.Effect.With), err)

	s, _, err = machine.Step(sp, s, machine.Input{Kind: machine.Result, Data: []byte(`{"exit":0,"stdout":"world"}`)})
	fmt.Println(s.Phase, string(s.View.Returns), err)
	// Output:
	// running exec {"argv":["echo","world"]} <nil>
	// final {"said":"world"} <nil>
}

// A Runtime does the storing, and calls the handlers that it is given, such as effects.Handlers().
func ExampleRuntime() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	echo := machine.Func(func(_ context.Context, _ machine.Request, with struct{ Argv []string }) (map[string]string, error) {
		return map[string]string{"stdout": with.Argv[1]}, nil
	})
	r, err := machine.Open(machine.Place{Dir: dir, Root: dir, State: dir}, machine.Options{Handlers: map[string]machine.Handler{"exec": echo}})
	if err != nil {
		log.Fatal(err)
	}
	defer r.Close()

	report, err := r.Start(context.Background(), machine.Launch{Spec: load(greeter), Data: []byte(`{"who":"world"}`)})
	fmt.Println(report.Run, report.Phase, string(report.View.Returns), err)
	// Output: greeter-1 final {"said":"world"} <nil>
}

// A program adds an effect of its own with a handler and a schema, which specs are checked against.
func ExampleOptions_effects() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	type ticket struct {
		Number int `json:"number"`
	}
	open := machine.Func(func(_ context.Context, _ machine.Request, with struct{ Title string }) (ticket, error) {
		return ticket{len(with.Title)}, nil
	})
	r, err := machine.Open(machine.Place{Dir: dir, Root: dir, State: dir}, machine.Options{
		Handlers: map[string]machine.Handler{"ticket.open": open},
		Effects:  spec.Effects{"ticket.open": `with: title!: string, out: number: int`},
	})
	if err != nil {
		log.Fatal(err)
	}
	defer r.Close()

	for _, field := range []string{"nubmer", "number"} {
		sp, err := r.Load(spec.Source{Files: []spec.File{{Name: "report.cue", Text: `name: "report", initial: "filing"
states: filing: {
	do: t: {effect: "ticket.open", with: title: "It broke"}
	next: [{to: "filed", say: "ticket \(do.t.out.` + field + `)"}]
}
states: filed: final: true`}}})
		if err != nil {
			fmt.Println(err)
			continue
		}
		report, err := r.Start(context.Background(), machine.Launch{Spec: sp})
		fmt.Println(report.Says, err)
	}
	// Output:
	// report.cue:4:47: do.t.out has no field "nubmer"; did you mean "number"?
	// [ticket 8] <nil>
}
