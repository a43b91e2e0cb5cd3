package testscript

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/machine/machine/spec"
	"github.com/machine/machine/testscript/internal/program"
)

var (
	update   = flag.Bool("update", false, "rewrite the files that cmp finds different")
	keep     = flag.Bool("keep", false, "keep the scratch folders")
	branches = flag.String("branches", "all", "the built-ins whose every branch must be taken, with commas; all counts only when every scenario runs")
)

func build(t *testing.T, tag string) Runner {
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	home, _ := os.UserHomeDir()
	return Runner{
		Program: program.Build(t, root, tag, "docs"),
		Env: []string{
			"GOCACHE=" + strings.TrimSpace(string(cache)), "SOURCE=" + root,
			// Real runners find their toolchains, and stay off the network.
			"RUSTUP_HOME=" + cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(home, ".rustup")), "CARGO_NET_OFFLINE=true",
			"GOPROXY=off", "GOTOOLCHAIN=local",
			"npm_config_offline=true", "npm_config_audit=false", "npm_config_update_notifier=false", "npm_config_ignore_scripts=true",
		},
		Update:  *update,
		Keep:    *keep,
		Verbose: testing.Verbose(),
	}
}

func builtin(t *testing.T, name string) *spec.Graph {
	src, err := spec.Named(fstest.MapFS{}, name)
	if err != nil {
		t.Fatal(err)
	}
	s, err := spec.Load(src)
	if err != nil {
		t.Fatal(err)
	}
	return &s.Graph
}

// slow lists the areas and scenarios that -short leaves out.
var slow = []string{
	// They need other languages, a remote or a server.
	"runners", "travel", "harness/mcp", "task/push", "task/push_many", "task/push_relative",
	"task/range", "task/record", "task/request", "task/request_gh",
	// They are long.
	"manual", "auto", "auto-run", "roi", "rune", "rune-execute", "rune-work",
	"faults/limits", "faults/load", "faults/loop",
	"harness/doctor", "harness/init", "harness/init_options", "harness/launch", "harness/running",
	"proof/audit", "trust/audit_large", "trust/audit_task",
	"task/hooks_off", "task/maintenance", "task/one_commit", "task/queue", "task/rebase", "task/record_proofs",
}

func skipSlow(t *testing.T) {
	if testing.Short() && slices.Contains(slow, strings.TrimPrefix(t.Name(), "TestScenarios/")) {
		t.Skip("slow; make scenarios runs it")
	}
}

func TestScenarios(t *testing.T) {
	runner := build(t, "")
	if !testing.Short() {
		runner.inspect = compareWithWhole
	}
	var (
		mu      sync.Mutex
		results []Result
		total   int
	)
	t.Cleanup(func() { checkBranches(t, results, len(results) == total) })
	areas, _ := filepath.Glob("testdata/[a-z]*")
	for _, dir := range areas {
		files, err := Find(dir)
		if err != nil {
			t.Fatal(err)
		}
		total += len(files)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			skipSlow(t)
			t.Parallel()
			for _, file := range files {
				t.Run(strings.TrimSuffix(strings.TrimPrefix(file, dir+"/"), ".txtar"), func(t *testing.T) {
					skipSlow(t)
					t.Parallel()
					result := runner.Run(file)
					mu.Lock()
					results = append(results, result)
					mu.Unlock()
					if result.Failed || result.Skipped || runner.Verbose || runner.Keep {
						fmt.Fprint(t.Output(), result.Log)
					}
					if result.Failed {
						t.Fail()
					} else if result.Skipped {
						t.SkipNow()
					}
				})
			}
		})
	}
}

// checkBranches fails if a built-in has a branch that no scenario took.
func checkBranches(t *testing.T, results []Result, complete bool) {
	names := strings.FieldsFunc(*branches, func(r rune) bool { return r == ',' })
	if *branches == "all" {
		if !complete || t.Failed() {
			return
		}
		names = spec.Builtins()
	}
	coverage, thenTaken := map[string]Coverage{}, map[string]bool{}
	for _, name := range names {
		g := builtin(t, name)
		coverage[name] = Cover(g, results)
		for _, b := range g.Blocks() {
			for id, br := range b.Branches() {
				if strings.Contains(id, ".then[") && !slices.Contains(coverage[name].Untaken, Place{id, br.Pos}) {
					thenTaken[br.Pos] = true
				}
			}
		}
	}
	for name, c := range coverage {
		// A then that is written once and generated for each stage need be taken in only one of them.
		// For a shared one that may be another built-in's stage, which only a full run can tell.
		c.Untaken = slices.DeleteFunc(c.Untaken, func(p Place) bool {
			excused := *branches != "all" && !strings.HasPrefix(p.Pos, "builtin/lifecycles/")
			return strings.Contains(p.Branch, ".then[") && (thenTaken[p.Pos] || excused)
		})
		if len(c.Untaken) == 0 {
			continue
		}
		t.Errorf("%s: no scenario takes %d of its %d branches", name, len(c.Untaken), c.Branches)
		for _, p := range c.Untaken {
			fmt.Fprintf(t.Output(), "%s: %s\n", p.Pos, p.Branch)
		}
		if i := slices.IndexFunc(results, func(r Result) bool { return r.Skipped }); i >= 0 {
			t.Logf("%s was skipped, and may be the cause", results[i].File)
		}
	}
}
