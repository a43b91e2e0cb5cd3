package commands

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/effects/internal/intent"
	"github.com/machine/machine/effects/internal/proc"
	"github.com/machine/machine/machine"
)

type checkArgs struct {
	Command  string              `json:"command"`
	Dir      string              `json:"dir"`
	Tree     string              `json:"tree"`
	Away     bool                `json:"away"`
	Scratch  string              `json:"scratch"`
	Setup    string              `json:"setup"`
	Ignore   git.Paths           `json:"ignore"`
	Timeout  proc.Timeout        `json:"timeout"`
	Expect   string              `json:"expect"`
	Patterns map[string][]string `json:"patterns"`
	Failures []string            `json:"failures"`
	Tolerate []string            `json:"tolerate"`
}

type checkResult struct {
	Command  string          `json:"command"`
	Tree     string          `json:"tree"`
	Exit     int             `json:"exit"`
	Outcome  string          `json:"outcome"`
	OK       bool            `json:"ok"`
	Ending   string          `json:"ending"`
	Output   string          `json:"output"`
	Log      string          `json:"log"`
	Found    bool            `json:"found"`
	Matched  map[string]bool `json:"matched"`
	Failing  []string        `json:"failing"`
	Created  []string        `json:"created"`
	Modified []string        `json:"modified"`
}

// A checker carries out one check effect.
type checker struct {
	checkArgs
	req    machine.Request
	env    []string
	files  string // starts the name of each of its files
	search *proc.Search
	out    checkResult
}

func check(ctx context.Context, req machine.Request, with checkArgs) (checkResult, error) {
	search, err := proc.NewSearch(with.Expect, with.Patterns, with.Failures)
	if err := errors.Join(err, with.Ignore.Validate()); err != nil {
		return checkResult{}, err
	}
	c := &checker{checkArgs: with, req: req, search: search}
	c.out = checkResult{Command: with.Command, Matched: search.Matched, Failing: []string{}, Created: []string{}, Modified: []string{}}
	repo, err := intent.Repo(ctx, req, with.Dir)
	if problem, err := git.SplitProblem(err); problem != "" || err != nil {
		c.out.Exit, c.out.Outcome, c.out.Ending = 126, "unrunnable", "could not run: "+problem
		return c.out, err
	}
	if c.files, err = intent.File(req, "checks"); err != nil {
		return checkResult{}, err
	}
	if main, err := repo.Main(ctx); err == nil {
		c.env = []string{"MACHINE_MAIN=" + main.Root}
	}
	c.out.Log = c.files + ".log"
	if err := c.pinTree(ctx, repo); err != nil {
		return checkResult{}, err
	}
	if with.Away {
		err = c.runAway(ctx, repo)
	} else {
		err = c.runInPlace(ctx, repo)
	}
	c.out.Found, c.out.Failing = search.Found, search.Names()
	return c.out, err
}

// run runs a shell line in dir, and records how it ended and what it printed.
func (c *checker) run(ctx context.Context, dir, line string, search io.Writer) error {
	capture := &proc.Capture{Limit: 256 << 10}
	progress := proc.ShowProgress(c.req.Progress, line)
	defer progress.Close()

	cmd := intent.Command(c.req, dir, c.Timeout, proc.Shell(line)...)
	cmd.Env = append(cmd.Env, c.env...)
	cmd.Stdout = io.MultiWriter(capture, search, progress)
	cmd.Stderr = cmd.Stdout
	if !c.Away {
		cmd.Stamp = c.files + ".ended"
	}
	res, err := proc.Run(ctx, cmd)
	if err != nil {
		return err
	}
	c.out.Exit, c.out.Output = res.Exit, capture.Brief()
	c.out.Outcome, c.out.Ending = res.Ending(c.Timeout)
	return os.WriteFile(c.out.Log, []byte(capture.String()), 0o666)
}

// runCommand runs the line under test.
func (c *checker) runCommand(ctx context.Context, dir string) error {
	if err := c.run(ctx, dir, c.Command, c.search); err != nil {
		return err
	}
	c.search.Close()
	failing := c.search.Names()
	known := len(failing) > 0 && !c.search.MoreNames && !slices.ContainsFunc(failing, func(name string) bool {
		return !slices.ContainsFunc(c.Tolerate, func(t string) bool { return name == t || strings.HasPrefix(name, t+"/") })
	})
	c.out.OK = c.out.Outcome == "passed" || c.out.Outcome == "failed" && known
	if c.out.OK && c.out.Exit != 0 {
		c.out.Ending += ", failing only tests that are known to fail"
	}
	return nil
}

// pinTree settles what is under test. A retry must not take in what the first try left behind.
func (c *checker) pinTree(ctx context.Context, repo *git.Repo) (err error) {
	pin := c.files + ".tree"
	if earlier, err := os.ReadFile(pin); err == nil && c.req.Retry {
		c.Tree = cmp.Or(c.Tree, string(earlier))
	}
	if c.Tree == "" {
		f, err := repo.Fingerprint(ctx, git.View{Ignore: c.Ignore})
		if err != nil {
			return err
		}
		c.Tree = f.Tree
		if err := os.WriteFile(pin, []byte(f.Tree), 0o666); err != nil {
			return err
		}
	}
	if c.out.Tree, err = repo.Tree(ctx, c.Tree); err != nil {
		return err
	}
	return intent.KeepTree(ctx, c.req, repo, c.out.Tree)
}
