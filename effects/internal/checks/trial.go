package checks

import (
	"context"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/effects/internal/intent"
	"github.com/machine/machine/effects/internal/proc"
	"github.com/machine/machine/effects/internal/results"
)

// An order says what to run, and on what.
type order struct {
	command, rev, log string
	own               bool // it is the check itself, and no run to compare it with
}

// A trial is how one run of a shell line went.
type trial struct {
	exit            int
	outcome, ending string
	output, log     string
	search          *proc.Search

	tests   results.List
	saved   string   // the file that holds them, if one does
	problem string   // why tests is not whole
	unasked bool     // it passed only when it was not asked for names
	absent  []string // test files that it names, and lacked

	created, modified, borrowed, bySetup []string
	made                                 map[string]string
	leftOut                              string // of a clean checkout, if it failed there
}

// ran reports whether the run says anything about the code.
func (t *trial) ran() bool { return t.outcome == "passed" || t.outcome == "failed" }

func (t *trial) failing() results.List { return t.tests.Only(results.Failed, results.Broken) }

// A site is a checkout that is ready for a command.
type site struct {
	*git.Repo
	lock  *os.File
	stamp string
	// reset puts it back as it was, if that can be done. A trial is that of a setup which failed.
	reset func() (*trial, error)
}

func (c *checker) newTrial() (*trial, error) {
	search, err := proc.NewSearch(c.Expect, c.Patterns, c.Failures)
	if err == nil && c.Names != nil {
		err = search.Tally(c.Names.Tallies)
	}
	return &trial{search: search}, err
}

// try runs an order where it belongs.
func (c *checker) try(ctx context.Context, o order) (*trial, error) {
	switch {
	case o.own && !c.Away:
		return c.inPlace(ctx, o)
	case c.Clean != nil:
		return c.inClean(ctx, o)
	}
	return c.inThrowaway(ctx, o)
}

// runAt runs the line under test. Asking for names must not be why it fails, so if it may be, it is run without.
func (c *checker) runAt(ctx context.Context, s site, o order) (*trial, error) {
	q, err := c.ask(s, o)
	if err != nil {
		return nil, err
	}
	asked, err := c.runOnce(ctx, s, o, q)
	if err != nil || !q.mayHaveSpoilt(asked) {
		return asked, err
	}
	if s.reset != nil {
		if failed, err := s.reset(); failed != nil || err != nil {
			return failed, err
		}
	}
	plain, err := c.runOnce(ctx, s, o, question{})
	if err == nil && !plain.tests.Named() && asked.problem == "" {
		plain.tests, plain.unasked = asked.tests, plain.exit == 0 && asked.tests.Named()
	}
	return plain, err
}

func (c *checker) runOnce(ctx context.Context, s site, o order, q question) (*trial, error) {
	t, err := c.newTrial()
	if err != nil {
		return nil, err
	}
	desk, err := c.openDesk(s.Root)
	if err != nil {
		return nil, err
	}
	defer desk.close(t)
	line, err := unmask(o.command, c.Neutral, desk.own)
	if err != nil {
		return nil, err
	}
	stream := desk.output.Stream("its output")
	listeners, env := io.Writer(t.search), q.env
	if c.Names != nil {
		env = append(slices.Clip(env), "MACHINE_REPORTS="+desk.reports)
	}
	if c.Names == nil || c.Names.ReportsOnly {
		line.piped = ""
	} else {
		listeners = io.MultiWriter(t.search, stream)
	}
	stop := desk.collect(q.reports)
	err = c.shell(ctx, s, t, launch{shown: o.command, line: line.text, env: env, log: o.log, listeners: listeners, noise: q.noise})
	if stop(); err != nil {
		return nil, err
	}
	t.search.Close()
	stream.Close()
	line.reveal(t, c.Timeout)
	if c.Names != nil {
		desk.read(t, line.piped, c.Names.Reports, c.Expect)
		if t.tests, err = withoutHollow(t.tests, s.Root, c.Names.Hollow); err != nil {
			return nil, err
		}
	}
	if a := c.Against; o.own && a != nil && a.Want == "fail" {
		t.absent = absentFiles(o.command, s.Root, a.Tests, t.output)
	}
	return t, nil
}

// A launch is a shell line, and where its output goes.
type launch struct {
	shown, line, log string
	env              []string
	listeners        io.Writer
	noise            []string // how the lines start that a message is better without
}

// shell runs a line, and records in t how it ended and what it printed.
func (c *checker) shell(ctx context.Context, s site, t *trial, l launch) error {
	capture, brief := &proc.Capture{Limit: 256 << 10}, &proc.Capture{Limit: 4 << 10}
	quiet := &proc.Sieve{To: brief, Drop: l.noise}
	progress := intent.Progress(c.req, l.shown)
	defer progress.Close()

	cmd := intent.Command(c.req, s.Root, c.Timeout, proc.Shell(l.line)...)
	cmd.Env = slices.Concat(cmd.Env, c.environment(), l.env)
	cmd.Stdout = io.MultiWriter(capture, quiet, l.listeners, progress)
	cmd.Stderr, cmd.Stamp, cmd.Hold = cmd.Stdout, s.stamp, s.lock
	res, err := proc.Run(ctx, cmd)
	if err != nil {
		return err
	}
	quiet.Close()
	t.exit, t.output, t.log = res.Exit, brief.Brief(), l.log
	t.outcome, t.ending = res.Ending(c.Timeout)
	return os.WriteFile(l.log, []byte(capture.String()), 0o666)
}

func (c *checker) environment() (env []string) {
	if c.main != nil {
		env = append(env, "MACHINE_MAIN="+c.main.Root)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Env)) {
		if _, set := os.LookupEnv(name); !set {
			env = append(env, name+"="+c.Env[name])
		}
	}
	return env
}

// setUp runs setup. It gives a trial if that fails, and else the tracked files that it changed.
func (c *checker) setUp(ctx context.Context, s site, o order) (failed *trial, modified []string, err error) {
	t, err := c.newTrial()
	if err == nil {
		err = c.shell(ctx, s, t, launch{shown: c.Setup, line: c.Setup, log: o.log, listeners: io.Discard})
	}
	switch {
	case err != nil:
		return nil, nil, err
	case t.exit != 0:
		t.outcome, t.ending = "setup", "could not run, as setup "+t.ending
		return t, nil, nil
	case o.own:
		_, modified, err = c.differences(ctx, s.Repo)
	}
	return nil, modified, err
}
