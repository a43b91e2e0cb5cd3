package bench

import (
	"fmt"
	"strings"
	"testing"

	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

var words = strings.Fields

const startTask = `machine start task --id T1 type=feature title=Fix surface='src/**' tests='t/**' check='test -e src/fixed || { echo missing; exit 1; }'
`

const manyFiles = "for d in $(seq 500); do mkdir -p lib/$d; for f in $(seq 100); do echo $d $f >lib/$d/$f; done; done; git add -A; git commit -qm Large; git gc -q\n"

func cases() []*row {
	task := &scene{setup: startTask}
	crowded := &scene{setup: startTask, fill: finishedRuns}
	long := &scene{setup: startTask, fill: longJournal}
	hook := `{"hook_event_name": "PreToolUse", "session_id": "bench", "cwd": "$WORK/repo.worktrees/T1", "tool_name": "Write", "tool_input": {"file_path": "$WORK/repo.worktrees/T1/t/a"}}`
	rows := []*row{
		{name: "status", scene: task, args: words("status T1"), most: 1.6},
		{name: "hook", scene: task, args: words("hook claude"), stdin: hook, most: 1.6},
		{name: "step task", scene: task, args: words("step T1 abort"), most: 3, mostMiB: 60},
		{name: "hook, shell, 10,000 runs", scene: crowded, args: words("hook claude"), most: 1.6,
			stdin: `{"hook_event_name": "PreToolUse", "session_id": "bench", "tool_name": "Bash", "tool_input": {"command": "cd ../repo.worktrees/T1 && go test ./... 2>&1 | tail -5"}}`},
		{name: "hook, stop, 10,000 runs", scene: &scene{setup: startTask, fill: finishedRuns, reset: "rm -f .git/machine/runs/T1/hook.json"}, args: words("hook claude"), most: 1.6,
			stdin: `{"hook_event_name": "Stop", "session_id": "bench", "last_assistant_message": "Done."}`},
		{name: "step task to a stage", scene: &scene{setup: startTask + "cd ../repo.worktrees/T1; mkdir src t; touch t/a; machine step T1 red expect=missing; touch src/fixed; machine step T1 green"},
			args: words("step T1 rework"), mostMiB: 60},
	}
	// Each has an event of one transition, and a usual one that passes automatic states too.
	for _, c := range []struct{ name, fixture, setup, one, usual string }{
		{"roi", "roi/_mission.txtar", "machine start roi --id m1 goal=Write; plans N | machine step m1 plan_generate --data -", "step m1 policy_strict", "step m1 run_create"},
		{"auto-run", "auto-run/_project.txtar", "work $(seq -f units=u%g N)", "step r pause why=lunch", "step r dispatch unit=u1"},
	} {
		sized := func(n string) *scene { return &scene{fixture: c.fixture, setup: strings.ReplaceAll(c.setup, "N", n)} }
		name, ten := "step "+c.name, sized("10")
		rows = append(rows,
			&row{name: name + ", 10", scene: ten, args: words(c.one), most: 3, mostMiB: 60},
			&row{name: name + ", 100", scene: sized("100"), args: words(c.one), against: name + ", 10", most: 5},
			&row{name: name + ", 10, three moves", scene: ten, args: words(c.usual), mostMiB: 60})
	}
	dispatched := &scene{fixture: "rune/_project.txtar", setup: "plan T-001 a; plan T-002 b; begin T-001"}
	rows = append(rows,
		&row{name: "step rune", scene: dispatched, args: words("step T-001 abandon"), most: 3, mostMiB: 60},
		&row{name: "step rune-execute", scene: dispatched, args: words("step T-001-e1 abort"), most: 3, mostMiB: 60},
		&row{name: "step auto", scene: &scene{fixture: "auto/_project.txtar", setup: "machine start auto --id a"}, args: words("step a dismiss"), most: 3, mostMiB: 60},
		&row{name: "start rune", args: words("start rune --id T-002 task=T-002"), rounds: 11, most: 25, scene: &scene{fixture: dispatched.fixture, setup: dispatched.setup,
			reset: "if test -d .rune/worktrees/T-002; then git worktree remove -f .rune/worktrees/T-002; git branch -qD task/T-002; rm -rf .rune/notes/T-002* .git/machine/runs/T-002*; fi"}})
	mission := &scene{setup: "machine start roi goal=First"}
	rows = append(rows,
		&row{name: "start roi", scene: mission, args: words("start roi goal=Second"), most: 4},
		&row{name: "start roi, 10,000 runs", scene: &scene{setup: mission.setup, fill: finishedRuns}, args: words("start roi goal=Second"), against: "start roi", most: 1.2})
	for _, name := range spec.Builtins() {
		rows = append(rows, &row{name: "vet " + name, scene: mission, args: []string{"vet", name}, most: 25, rounds: 11})
	}
	for _, r := range rows[:3] {
		rows = append(rows,
			&row{name: r.name + ", 10,000 runs", scene: crowded, args: r.args, stdin: r.stdin, against: r.name, most: 1.2},
			&row{name: r.name + ", 10,000 steps", scene: long, args: r.args, stdin: r.stdin, against: r.name, most: 1.2})
	}

	detect := func(name, setup, against string) *row {
		r := &row{name: "detect, " + name, args: words("start auto detect=true"), against: against,
			scene: &scene{fixture: "auto/_project.txtar", setup: setup + "\nmachine start auto detect=true"}}
		if r.most = 2; against == "" {
			r.most = 4
		}
		return r
	}
	const runs = "for i in $(seq %d); do echo Steps. >$i.md; machine start auto-run plan=$i.md; done"
	large := &scene{
		setup: manyFiles + startTask +
			"cd ../repo.worktrees/T1; mkdir src t; touch t/a; machine step T1 red expect=missing; touch src/fixed; sleep 1; git status",
		reset: "cd ../repo.worktrees/T1; git reset -q main; git status",
	}
	// The base has been seen, so a step reads the report once, and compares it with one from the store.
	report := func(name, line string, n int, against string) *row {
		return &row{name: name, args: words("step T1 characterized"), against: against, rounds: 7, scene: &scene{setup: fmt.Sprintf(
			`seq %d | awk '%s' >../report; machine start task --id T1 type=characterization title=Many surface='t/**' tests='t/**' check='cp $WORK/report $MACHINE_REPORTS'
			cd ../repo.worktrees/T1; mkdir t; touch t/a; machine step T1 characterized`, n, line)}}
	}
	const (
		junit = `BEGIN {print "<testsuite>"} {print "<testcase classname=\"tests.unit.test_module_" int($1/50) "\" name=\"test_some_behaviour_" $1 "\" time=\"0.001\"/>"} END {print "</testsuite>"}`
		goV   = `{print "=== RUN   TestSomeBehaviour" $1 "\n--- PASS: TestSomeBehaviour" $1 " (0.00s)"} $1%50 == 0 {print "ok  \texample.com/project/package" $1 "\t0.1s"}`
		tap   = `{print "ok " $1 " - some behaviour holds in case " $1 "\n  ---\n  duration_ms: 0.1\n  ..."} END {print "1.." NR}`
	)
	rows = append(rows,
		report("report of 50 tests", junit, 50, ""),
		report("report of 100,000, JUnit", junit, 100_000, "report of 50 tests"),
		report("report of 100,000, Go", goV, 100_000, "report of 50 tests"),
		report("report of 100,000, TAP", tap, 100_000, "report of 50 tests"))
	rows = append(rows, wholeTask("", "", 21, 8)...)
	rows = append(rows, wholeTask(", 50,000 files", manyFiles, 7, 3)...)
	chains := &scene{setup: chain(200) + chain(2000)}
	return append(rows,
		detect("1 plan", "plans docs/plans/1.md", ""),
		detect("200 plans", "plans $(seq -f docs/plans/%g.md 200)", "detect, 1 plan"),
		detect("1 run", fmt.Sprintf(runs, 1), ""),
		detect("200 runs", fmt.Sprintf(runs, 200), "detect, 1 run"),
		&row{name: "vet, 200 states", scene: chains, args: words("vet 200.cue"), rounds: 7},
		&row{name: "vet, 2,000 states", scene: chains, args: words("vet 2000.cue"), against: "vet, 200 states", most: 12, rounds: 7},
		&row{name: "green, 50,000 files", scene: large, args: words("step T1 green"), against: "git status", most: 8, rounds: 7},
		&row{name: "git status", scene: large, program: "git", args: words("-C ../repo.worktrees/T1 status"), rounds: 7},
		&row{name: "check prints 1 GB", args: words("step T1 characterized"), mostMiB: 80, rounds: 1, scene: &scene{
			setup: "machine start task --id T1 type=characterization title=Loud surface='t/**' tests='t/**' check='yes loud | head -c 1000000000'; cd ../repo.worktrees/T1; mkdir t; touch t/a"}},
	)
}

// chain is shell that writes a spec of n states, each with a guard, a set and a way back.
func chain(n int) string {
	return fmt.Sprintf(`{
	echo 'name: "chain", initial: "s1", vars: n: *0 | int, states: s%[1]d: final: true, rules: r: {to: "s%[1]d", through: "s2"}'
	for i in $(seq $((%[1]d - 1))); do
		echo "states: s$i: {instruct: \"Step $i\", on: go: next: [{when: vars.n > $i, to: \"s1\"}, {to: \"s$((i + 1))\", set: n: vars.n + 1}]}"
	done
} >%[1]d.cue
`, n)
}

func open(b *testing.B, repo string) *machine.Runtime {
	place, err := machine.Locate(repo, "")
	if err != nil {
		b.Fatal(err)
	}
	r, err := machine.Open(place, machine.Options{Caller: "bench"})
	if err != nil {
		b.Fatal(err)
	}
	return r
}

func finishedRuns(b *testing.B, repo string) {
	r := open(b, repo)
	defer r.Close()
	text := `name: "done", initial: "done", states: done: {final: true, returns: note: 200 * "finished "}`
	sp, err := spec.Load(spec.Source{Files: []spec.File{{Name: "done.cue", Text: text}}})
	for i := 0; err == nil && i < 10_000; i++ {
		_, err = r.Start(b.Context(), machine.Launch{Spec: sp})
	}
	if err != nil {
		b.Fatal(err)
	}
}

func longJournal(b *testing.B, repo string) {
	r := open(b, repo)
	defer r.Close()
	for range 10_000 {
		if _, err := r.Send(b.Context(), machine.Command{Run: "T1", Input: machine.Input{Kind: machine.Constrain, Event: "none"}}); err != nil {
			b.Fatal(err)
		}
	}
}
