// Package testscript runs scenarios: scripts that use the machine program in a scratch git repository.
// It serves both `machine test` and this project's own suite. docs/reference/scenarios.md describes the language.
package testscript

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	script "github.com/rogpeppe/go-internal/testscript"
)

// A Runner runs scenarios. It may run several at once.
type Runner struct {
	Program string        // the absolute path of the program that scenarios know as machine
	Specs   string        // a folder to copy to .machine in each repository, or ""
	Env     []string      // further variables, as NAME=value
	Update  bool          // rewrite the files that cmp finds different
	Verbose bool          // log every line, not only the part that failed
	Keep    bool          // keep the scratch folder, and name it in the log
	Timeout time.Duration // for one scenario; zero means five minutes

	inspect func(work string) error // given the scratch folder at the end, by this project's own tests
}

// A Result is what came of one scenario.
type Result struct {
	File    string   `json:"file"`
	Failed  bool     `json:"failed"`
	Skipped bool     `json:"skipped"`
	Log     string   `json:"log"`
	Taken   []Branch `json:"-"` // each once, in the order first taken
}

// A Branch names one branch of a lifecycle.
type Branch struct {
	Lifecycle string `json:"lifecycle"`
	ID        string `json:"branch"`
}

// Find lists the scenarios at or under paths. Finding none is an error.
func Find(paths ...string) ([]string, error) {
	var files []string
	for _, root := range paths {
		if info, err := os.Stat(root); err != nil {
			return nil, fmt.Errorf("no scenarios at %s: %w", root, errors.Unwrap(err))
		} else if !info.IsDir() {
			files = append(files, filepath.Clean(root))
			continue
		}
		err := fs.WalkDir(os.DirFS(root), ".", func(path string, d fs.DirEntry, err error) error {
			if err == nil && !d.IsDir() && filepath.Ext(path) == ".txtar" && !strings.HasPrefix(d.Name(), ".") {
				files = append(files, filepath.Join(root, path))
			}
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("search %s: %w", root, err)
		}
	}
	if files = slices.DeleteFunc(files, isFixture); len(files) == 0 {
		return nil, fmt.Errorf("no scenarios (*.txtar) in %s", strings.Join(paths, ", "))
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

var prepare = sync.OnceFunc(func() {
	// The conditions [short] and [net] read the testing package's flags.
	if !flag.Parsed() {
		testing.Init()
		flag.CommandLine.Parse(nil)
	}
	leaveTerminal()
})

// Run runs the scenario in file. The first call gives up this process's controlling terminal,
// so that no scenario can prompt the person who runs it.
func (r Runner) Run(file string) Result {
	prepare()
	s := &scenario{Runner: r, result: Result{File: file}, deadline: time.Now().Add(cmp.Or(r.Timeout, 5*time.Minute))}
	params := script.Params{
		Setup:              s.setup,
		Cmds:               s.commands(),
		Condition:          condition,
		UpdateScripts:      r.Update,
		RequireUniqueNames: true,
		TestWork:           r.Keep,
		Deadline:           s.deadline,
	}
	t := reporter{&s.result, r.Verbose}
	a, err := readScenario(file)
	if err == nil {
		err = a.withPlainFile(func(plain string) {
			params.Files = []string{plain}
			t.Run(file, func(t script.T) { script.RunT(t, params) })
			s.result.Log = strings.ReplaceAll(s.result.Log, plain, file)
		})
	}
	if err != nil {
		s.result.Failed = true
		s.result.Log += fmt.Sprintf("FAIL: %s: %v\n", file, err)
	}
	return s.result
}

// RunAll runs as many scenarios at a time as there are processors, and yields their results in order.
func (r Runner) RunAll(files []string) iter.Seq[Result] {
	return func(yield func(Result) bool) {
		results, queue := make([]chan Result, len(files)), make(chan int, len(files))
		for i := range files {
			results[i] = make(chan Result, 1)
			queue <- i
		}
		close(queue)
		var workers sync.WaitGroup
		for range runtime.GOMAXPROCS(0) {
			workers.Go(func() {
				for i := range queue {
					results[i] <- r.Run(files[i])
				}
			})
		}
		for _, result := range results {
			if !yield(<-result) {
				break
			}
		}
		for range queue { // those that have not begun
		}
		workers.Wait()
	}
}

// A scenario is one script being run.
type scenario struct {
	Runner
	deadline time.Time
	work     string // $WORK
	result   Result
}

// A reporter stands in for testing.T.
type reporter struct {
	result  *Result
	verbose bool
}

func (t reporter) Parallel()       {}
func (t reporter) Verbose() bool   { return t.verbose }
func (t reporter) Log(args ...any) { t.result.Log += fmt.Sprint(args...) }

func (t reporter) Fatal(args ...any) {
	t.result.Log += fmt.Sprintln(args...)
	t.FailNow()
}

func (t reporter) FailNow() {
	t.result.Failed = true
	runtime.Goexit()
}

func (t reporter) Skip(args ...any) {
	t.result.Log += fmt.Sprintln(args...)
	t.result.Skipped = true
	runtime.Goexit()
}

// Run gives f a goroutine that FailNow and Skip can end.
func (t reporter) Run(_ string, f func(script.T)) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		f(t)
	}()
	<-done
}
