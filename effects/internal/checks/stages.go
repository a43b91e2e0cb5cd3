package checks

import (
	"cmp"
	"context"
	"slices"

	"github.com/machine/machine/effects/internal/results"
)

// reference gives the results that tests are new to: the floor's, if there is one.
// Of the base it takes those for the suite, which many tasks share, or else for this command.
func (c *checker) reference(ctx context.Context) (*baseline, error) {
	if c.Against.Floor != "" {
		return c.resultsOn(ctx, c.Against.Floor, c.Command)
	}
	base, err := c.base(ctx, cmp.Or(c.Against.Suite, c.Command))
	if err != nil || base.tests.Named() {
		return base, err
	}
	return c.base(ctx, c.Command)
}

// judgeRed picks the tests that a later pass must show: those that fail anew, or else all that fail.
func (c *checker) judgeRed(ctx context.Context, t *trial, r *testsResult) (err error) {
	red := t.failing()
	earlier, _ := results.Load(c.lists(), c.Against.Red.List) // There is none at the first red.
	if len(red) == 0 {
		r.Crashed, r.Dropped = !r.Named, named(earlier.Only(results.Failed))
		return nil
	}
	base, err := c.reference(ctx)
	if err != nil {
		return err
	}
	fresh := red.Beyond(base.tests, results.Failed, results.Broken)
	meant := red.Beyond(fresh, results.Failed, results.Broken).Where(func(old results.Test) bool { return old.MentionedIn(c.Expect) })
	if len(fresh)+len(meant) > 0 {
		red = results.Join(fresh, meant)
	}
	r.Red, r.Crashed, r.Idle = named(red), red.Count(results.Broken) > 0, false
	r.Fresh, r.Old = fresh.Count(results.Failed) > 0 && base.ran(), len(fresh) == 0 && c.Against.Floor != ""
	r.Dropped = named(earlier.Unmatched(results.Failed, red, results.Failed))
	skips := t.tests.Only(results.Skipped).Where(func(test results.Test) bool { return test.Under(red) })
	r.RedList, err = results.Join(red, skips).Save(c.lists())
	return err
}

// judgeGreen sees that the tests which were red have run.
func (c *checker) judgeGreen(ctx context.Context, t *trial, red results.List, r *testsResult) error {
	proof := c.Against.Red
	unproved := red.Unmatched(results.Failed, t.tests, results.Passed)
	unproved, err := c.stable(ctx, unproved, t.tests.Unknown(red), t.tests, proof.Tree)
	dodged := t.tests.Unmatched(results.Skipped, red, results.Skipped).Where(func(test results.Test) bool { return test.Under(red) })
	if r.Unproved = named(results.Join(unproved, dodged)); err != nil || !proof.Crashed || len(proof.Changed) == 0 {
		return err
	}

	// Red named no test, so there must be one that it could have meant.
	base, err := c.reference(ctx)
	if err != nil {
		return err
	}
	if len(t.tests.Only(results.Skipped).Unknown(base.tests)) > 0 {
		if base, err = c.resultsOn(ctx, cmp.Or(c.Against.Floor, c.Against.Base), c.Command); err != nil {
			return err
		}
	}
	places := slices.Clone(proof.Changed)
	for _, broken := range red.Only(results.Broken) {
		places = append(places, broken.Place())
	}
	// An old test that does not say where it is may be in an old file.
	meant := func(test results.Test) bool { return test.Within(places) || test.Place() == "" && proof.Edited }
	passed, skips := t.tests.Only(results.Passed), t.tests.Only(results.Skipped).Unknown(base.tests)
	if !base.tests.Named() {
		skips = skips.Where(meant)
	}
	shown := passed.Unknown(base.tests)
	if len(shown) == 0 {
		shown = passed.Where(meant)
	} else { // With a new test that passed, one that is skipped need not be what red meant.
		retired := results.Matcher(c.Against.Retire)
		r.Retired, skips = named(skips.Where(retired)), skips.Where(func(test results.Test) bool { return !retired(test) })
	}
	r.Unrun = named(red.Only(results.Broken).Where(func(broken results.Test) bool {
		return !slices.ContainsFunc(passed, func(test results.Test) bool { return test.Place() == "" || test.Within([]string{broken.Place()}) })
	}))
	r.Red, r.Skips, r.Unshown = named(shown), named(skips), len(shown) == 0
	return nil
}

// judgeSuite sees that no test which passed at the base has gone quiet.
func (c *checker) judgeSuite(ctx context.Context, t *trial, r *testsResult) error {
	base, err := c.base(ctx, c.Command)
	if err != nil {
		return err
	}
	var quiet results.List
	fresh := t.tests.Unknown(base.tests)
	switch {
	case !base.tests.Named():
		if r.Base = "nameless"; base.Outcome != "passed" {
			r.Base = "failed"
		}
		quiet = results.Files(c.Against.Deleted)
	case !r.Named:
		r.Base, r.Muted = "named", true
	default:
		if r.Base = "named"; !base.ran() || base.tests.Count(results.Broken) > 0 {
			r.Base = "failed"
		}
		r.Dormant, r.Gained = named(fresh.Only(results.Skipped)), fresh.Count(results.Passed)
		failing := t.failing() // are known to fail, or it would not have come to this
		quiet = base.tests.Unmatched(results.Passed, t.tests, results.Passed).Where(func(test results.Test) bool { return !failing.Has(test.Name) })
	}
	lost := c.retire(quiet, r)
	if base.tests.Named() {
		lost, err = c.stable(ctx, lost, fresh, t.tests, c.Against.Base)
	}
	r.Lost = named(lost)
	return err
}

// judgeFloor sees that no test which the earlier work made pass has gone quiet.
func (c *checker) judgeFloor(ctx context.Context, t *trial, r *testsResult) error {
	floor, err := c.resultsOn(ctx, c.Against.Floor, c.Command)
	if err != nil || !floor.tests.Named() {
		return err
	}
	r.Muted = r.Muted || !r.Named
	told := results.Join(results.List(r.Retired), results.List(r.Lost))
	quiet := floor.tests.Unmatched(results.Passed, t.tests, results.Passed).Where(func(test results.Test) bool { return !told.Has(test.Name) })
	lost, err := c.stable(ctx, c.retire(quiet, r), t.tests.Unknown(floor.tests), t.tests, c.Against.Floor)
	r.Lost = named(results.Join(results.List(r.Lost), lost))
	return err
}

// retire adds to r the quiet tests that the worker has retired, and gives the others.
func (c *checker) retire(quiet results.List, r *testsResult) results.List {
	retired := results.Matcher(c.Against.Retire)
	r.Retired = named(results.Join(results.List(r.Retired), quiet.Where(retired)))
	return quiet.Where(func(test results.Test) bool { return !retired(test) })
}

// stable takes from missing the tests whose names differ from run to run: those that now lacks, and that a
// second run on rev lacks too. Each needs one of newcomers that passed to stand for it.
func (c *checker) stable(ctx context.Context, missing, newcomers, now results.List, rev string) (results.List, error) {
	if newcomers.Count(results.Passed) == 0 || len(missing.Unknown(now)) == 0 || rev == "" {
		return missing, nil
	}
	again, err := c.try(ctx, order{command: c.Command, rev: rev, log: c.files + ".again.log"})
	if err != nil || !again.ran() || again.problem != "" || !again.tests.Named() {
		return missing, err
	}
	spare := newcomers.Unknown(again.tests).Count(results.Passed)
	return missing.Where(func(test results.Test) bool {
		if spare == 0 || now.Has(test.Name) || again.tests.Has(test.Name) {
			return true
		}
		spare--
		return false
	}), nil
}
