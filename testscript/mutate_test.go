package testscript

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/machine/machine/spec"
)

var (
	mutate = flag.String("mutate", "", "the built-in whose guards TestMutants disables")
	only   = flag.String("only", "", "a pattern for the branches to mutate")
	among  = flag.String("among", "", "the scenarios that may notice a mutant (default: the built-in's folder)")
)

// A mutant is one guard, as it is written, made never or always to hold.
type mutant struct {
	pos      string
	branches []string // more than one if the guard is generated for several states
	always   bool
}

func (m mutant) String() string {
	if m.always {
		return m.branches[0] + " always"
	}
	return m.branches[0] + " never"
}

// place is the same for a guard wherever it is generated.
func (m mutant) place() string {
	id := m.branches[0]
	return fmt.Sprint(m.pos, id[strings.LastIndex(id, "."):], m.always)
}

// mutants makes each condition never hold and, unless its branch refuses, always hold.
func mutants(g *spec.Graph) []mutant {
	var all []mutant
	add := func(m mutant) {
		if i := slices.IndexFunc(all, func(other mutant) bool { return other.place() == m.place() }); i >= 0 {
			all[i].branches = append(all[i].branches, m.branches...)
		} else {
			all = append(all, m)
		}
	}
	for _, b := range g.Blocks() {
		for id, br := range b.Branches() {
			if br.Guarded {
				add(mutant{br.Pos, []string{id}, false})
			}
			if br.Guarded && !br.Refuses && !br.Stops {
				add(mutant{br.Pos, []string{id}, true})
			}
		}
	}
	return all
}

// ownMutants leaves the guards that a lifecycle shares with task to that one.
func ownMutants(t *testing.T, name string) []mutant {
	own := mutants(builtin(t, name))
	if name == "task" {
		return own
	}
	shared := mutants(builtin(t, "task"))
	return slices.DeleteFunc(own, func(m mutant) bool {
		return slices.ContainsFunc(shared, func(other mutant) bool { return other.place() == m.place() })
	})
}

// A witness is a scenario that passes with every guard in place.
type witness struct {
	Result
	took time.Duration
}

func witnesses(t *testing.T, runner Runner) []witness {
	folders := "testdata/" + *mutate
	if *mutate == "task" {
		folders += " testdata/proof"
	}
	files, err := Find(strings.Fields(cmp.Or(*among, folders))...)
	if err != nil {
		t.Fatal(err)
	}
	all := make([]witness, len(files))
	eachAtOnce(files, func(i int, file string) {
		start := time.Now()
		all[i] = witness{runner.Run(file), time.Since(start)}
	})
	for _, w := range all {
		if w.Failed {
			t.Fatalf("%s fails as it is:\n%s", w.File, w.Log)
		}
	}
	return all
}

// eachAtOnce uses every processor.
func eachAtOnce[T any](items []T, f func(int, T)) {
	var wg sync.WaitGroup
	places := make(chan struct{}, runtime.GOMAXPROCS(0))
	for i, item := range items {
		places <- struct{}{}
		wg.Go(func() {
			f(i, item)
			<-places
		})
	}
	wg.Wait()
}

// A trial is a scenario in which a mutant changes a decision, and about how soon it does.
type trial struct {
	witness
	result string
	soon   time.Duration
}

func (m mutant) trials(all []witness) []trial {
	var trials []trial
	for _, w := range all {
		for _, id := range m.branches {
			result := fmt.Sprintf("%s=%t", id, !m.always)
			if i := slices.Index(w.Taken, Branch{*mutate, result}); i >= 0 {
				trials = append(trials, trial{w, result, w.took * time.Duration(i) / time.Duration(len(w.Taken))})
			}
		}
	}
	slices.SortFunc(trials, func(a, b trial) int { return cmp.Compare(a.soon, b.soon) })
	return trials
}

func (tr trial) fails(runner Runner) bool {
	runner.Env = append(slices.Clip(runner.Env), "MACHINE_MUTANT="+*mutate+" "+tr.result)
	runner.Timeout = 5*tr.took + 30*time.Second
	return runner.Run(tr.File).Failed
}

// explained reads the lines "BRANCH never|always: REASON" of a built-in's survivors.txt.
func explained(t *testing.T, name string) []string {
	text, err := os.ReadFile("testdata/" + name + "/survivors.txt")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	var names []string
	for line := range strings.Lines(string(text)) {
		mutant, reason, _ := strings.Cut(line, ": ")
		if strings.TrimSpace(reason) == "" {
			t.Errorf("%s: survivors.txt gives no reason for %q", name, line)
		}
		names = append(names, mutant)
	}
	return names
}

func TestSurvivorsExist(t *testing.T) {
	for _, name := range spec.Builtins() {
		for _, survivor := range explained(t, name) {
			if !slices.ContainsFunc(ownMutants(t, name), func(m mutant) bool { return m.String() == survivor }) {
				t.Errorf("%s: survivors.txt explains %q, which is no mutant", name, survivor)
			}
		}
	}
}

// TestMutants wants a scenario to fail for each mutant, unless survivors.txt says why none can.
func TestMutants(t *testing.T) {
	if *mutate == "" {
		t.Skip("run make mutate LIFECYCLE=NAME")
	}
	wanted, err := regexp.Compile(*only)
	if err != nil {
		t.Fatal(err)
	}
	chosen := slices.DeleteFunc(ownMutants(t, *mutate), func(m mutant) bool { return !wanted.MatchString(m.String()) })
	if len(chosen) == 0 {
		t.Fatalf("%s has no guard that matches %q", *mutate, *only)
	}
	runner := build(t, "mutate")
	runner.Update = false
	all, excused := witnesses(t, runner), explained(t, *mutate)

	var noticed atomic.Int64
	eachAtOnce(chosen, func(_ int, m mutant) {
		trials := m.trials(all)
		caught := slices.ContainsFunc(trials, func(tr trial) bool { return tr.fails(runner) })
		switch known := slices.Contains(excused, m.String()); {
		case caught && known:
			t.Fail()
			fmt.Printf("%s: a scenario notices %q: take it out of survivors.txt\n", m.pos, m)
		case !caught && !known:
			t.Fail()
			fmt.Printf("%s: no scenario notices %q (it changes a decision in %d)\n", m.pos, m, len(trials))
		}
		if caught {
			noticed.Add(1)
		}
	})
	fmt.Printf("%s: scenarios noticed %d of %d mutants\n", *mutate, noticed.Load(), len(chosen))
}
