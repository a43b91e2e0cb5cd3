package testscript

import (
	"cmp"
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

var (
	mutate = flag.String("mutate", "", "the built-in whose guards TestMutants disables")
	only   = flag.String("only", "", "a pattern for the branches to mutate")
	among  = flag.String("among", "", "the scenarios that may notice a mutant (default: the built-in's folder)")
)

// A witness is a scenario that passes with every guard in place.
type witness struct {
	Result
	took time.Duration
}

func witnesses(t *testing.T, runner Runner) []witness {
	files, err := Find(strings.Fields(cmp.Or(*among, "testdata/"+*mutate))...)
	if err != nil {
		t.Fatal(err)
	}
	var all []witness
	for _, file := range files {
		start := time.Now()
		result := runner.Run(file)
		if result.Failed {
			t.Fatalf("%s fails as it is:\n%s", file, result.Log)
		}
		all = append(all, witness{result, time.Since(start)})
	}
	slices.SortFunc(all, func(a, b witness) int { return cmp.Compare(a.took, b.took) })
	return all
}

// TestMutants makes each condition never hold and, unless its branch refuses, always hold.
// Some scenario must fail each time.
func TestMutants(t *testing.T) {
	if *mutate == "" {
		t.Skip("run make mutate LIFECYCLE=NAME")
	}
	wanted, err := regexp.Compile(*only)
	if err != nil {
		t.Fatal(err)
	}
	g, runner := builtin(t, *mutate), build(t, "mutate")
	runner.Update = false
	all := witnesses(t, runner)

	noticed := func(result string) (ran int, failed bool) {
		mutant := runner
		mutant.Env = append(slices.Clip(runner.Env), "MACHINE_MUTANT="+g.Name+" "+result)
		for _, w := range all {
			if slices.Contains(w.Taken, Branch{g.Name, result}) {
				mutant.Timeout = 5*w.took + 30*time.Second
				if ran++; mutant.Run(w.File).Failed {
					return ran, true
				}
			}
		}
		return ran, false
	}
	mutants, survivors := 0, 0
	for _, b := range g.Blocks() {
		for id, br := range b.Branches() {
			if !br.Guarded || !wanted.MatchString(id) {
				continue
			}
			for _, m := range [][2]string{{"=true", "never"}, {"=false", "always"}} {
				mutants++
				if ran, failed := noticed(id + m[0]); !failed {
					survivors++
					fmt.Printf("%s: no scenario fails if %s is %s taken (it changes a decision in %d)\n", br.Pos, id, m[1], ran)
				}
				if br.Refuses || br.Stops {
					break
				}
			}
		}
	}
	fmt.Printf("%s: scenarios noticed %d of %d mutants\n", g.Name, mutants-survivors, mutants)
	if survivors > 0 || mutants == 0 {
		t.Fail()
	}
}
