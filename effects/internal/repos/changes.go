package repos

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/effects/internal/intent"
	"github.com/machine/machine/effects/internal/listing"
	"github.com/machine/machine/effects/internal/regions"
	"github.com/machine/machine/machine"
)

type changesArgs struct {
	Dir      string               `json:"dir"`
	Base     string               `json:"base"`
	Upstream string               `json:"upstream"`
	Tree     string               `json:"tree"`
	Branch   string               `json:"branch"`
	Ignore   git.Paths            `json:"ignore"`
	Sets     map[string]git.Paths `json:"sets"`
	Since    earlierWork          `json:"since"`
	Round    earlierWork          `json:"round"`
	Inline   *inlineArgs          `json:"inline"`
	Comments commentArgs          `json:"comments"`
	Outward  *outwardArgs         `json:"outward"`
	Unwanted []string             `json:"unwanted"`
	Most     int                  `json:"most"`
	Made     map[string]string    `json:"made"`
	Commit   bool                 `json:"commit"`
	Earlier  []earlierWork        `json:"earlier"`
}

type earlierWork struct {
	Base string `json:"base"`
	Tree string `json:"tree"`
}

// A round is what has changed after some finished work.
type round struct {
	Floor string                   `json:"floor"`
	Sets  map[string]changeListing `json:"sets"`
}

type changesResult struct {
	Problem  string                   `json:"problem"`
	Missing  bool                     `json:"missing"`
	Base     string                   `json:"base"`
	Head     string                   `json:"head"`
	Tree     string                   `json:"tree"`
	Commit   string                   `json:"commit,omitempty"`
	Paths    []string                 `json:"paths"`
	Sets     map[string]changeListing `json:"sets"`
	Since    map[string]changeListing `json:"since"`
	Round    *round                   `json:"round,omitempty"`
	Lines    int                      `json:"lines"`
	Stat     string                   `json:"stat"`
	Inline   string                   `json:"inline,omitempty"`
	Examples string                   `json:"examples,omitempty"`
	Comments string                   `json:"comments,omitempty"`
	Leaving  string                   `json:"leaving,omitempty"`
	Vanished string                   `json:"vanished,omitempty"`
	Edited   []string                 `json:"edited,omitempty"`
	Unedited []string                 `json:"unedited,omitempty"`
}

// A comparer carries out one git.changes effect.
type comparer struct {
	changesArgs
	repo *git.Repo
	out  changesResult

	crowd   crowd
	crowded []string // new folders that were not read
}

func gitChanges(ctx context.Context, req machine.Request, with changesArgs) (changesResult, error) {
	c := &comparer{changesArgs: with, crowd: crowd{with.Sets, with.Unwanted, map[string]string{}}}
	err := c.compare(ctx, req)
	if err != nil {
		none := sortInto(with.Sets, nil).listings(0)
		c.out = changesResult{Missing: !git.Exists(req.Path(with.Dir)), Paths: []string{}, Sets: none, Since: none}
		c.out.Problem, err = git.SplitProblem(err)
	}
	return c.out, err
}

func (c *comparer) compare(ctx context.Context, req machine.Request) (err error) {
	if err := c.Ignore.Validate(); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(c.Sets)) {
		if err := c.Sets[name].Validate(); err != nil {
			return err
		}
	}
	c.repo, err = intent.Repo(ctx, req, c.Dir)
	if err == nil && c.Branch != "" {
		err = c.repo.Require(ctx, req.Path(c.Dir), c.Branch)
	}
	if err == nil {
		err = c.findEnds(ctx)
	}
	if c.Commit {
		c.out.Commit = c.out.Head
	}
	if err == nil {
		err = intent.KeepTree(ctx, req, c.repo, c.out.Tree)
	}
	if err == nil {
		err = c.listChanged(ctx)
	}
	if err == nil {
		err = c.listSince(ctx)
	}
	if err == nil && c.Round.Tree != "" {
		err = c.listRound(ctx, req)
	}
	return err
}

func (c *comparer) listRound(ctx context.Context, req machine.Request) error {
	floor, err := c.repo.Transplant(ctx, c.out.Base, c.Round.Base, c.Round.Tree)
	if err == nil {
		err = intent.KeepTree(ctx, req, c.repo, floor)
	}
	if err != nil {
		return err
	}
	changed, err := c.repo.Diff(ctx, floor, c.out.Tree)
	if err != nil {
		return err
	}
	sets, _, _, err := c.classify(ctx, changed)
	if err != nil {
		return err
	}
	c.out.Round = &round{floor, sets.listings(c.Most)}
	return nil
}

// classify sorts changes into the sets. It also gives the files that may hold inline tests, and what splitInline says of them.
func (c *comparer) classify(ctx context.Context, changed []git.Change) (sets sorting, revisions []revision, both []git.Change, err error) {
	sets = sortInto(c.Sets, changed)
	if c.Inline == nil {
		return sets, nil, nil, nil
	}
	if revisions, err = readRevisions(ctx, c.repo, c.Inline.Languages, sets[c.Inline.Code]); err != nil {
		return nil, nil, nil, err
	}
	both = sets.splitInline(*c.Inline, revisions, func(r revision) bool {
		return r.after.SameRest(r.before) && !r.after.SameExamples(r.before)
	})
	return sets, revisions, both, nil
}

func (c *comparer) listChanged(ctx context.Context) error {
	changed, err := c.repo.Diff(ctx, c.out.Base, c.out.Tree)
	if err != nil {
		return err
	}
	if c.out.Stat, c.out.Lines, err = c.repo.Stat(ctx, c.out.Base, c.out.Tree, changed); err != nil {
		return err
	}
	sets, revisions, both, err := c.classify(ctx, changed)
	if err != nil {
		return err
	}
	if c.Inline != nil {
		var rewritten []string
		for _, r := range revisions {
			if !r.after.KeepsExamples(r.before, regions.File{}) {
				rewritten = append(rewritten, r.Path)
			}
		}
		c.out.Inline, c.out.Examples = listChanges(both, 0).Text, listing.Files(rewritten)
	}
	commented, err := sets.splitComments(ctx, c.repo, c.Comments)
	if err != nil {
		return err
	}
	c.out.Comments = listing.Files(commented)
	c.crowd.addTo(sets, c.crowded)
	c.out.Paths, c.out.Sets = listChanges(changed, c.Most).Paths, sets.listings(c.Most)
	for _, path := range slices.Sorted(maps.Keys(c.Made)) {
		digest := git.Digest(filepath.Join(c.repo.Root, path))
		switch {
		case digest == "" || slices.ContainsFunc(c.Unwanted, func(name string) bool { return c.Sets[name].Has(path) }):
		case digest == c.Made[path]:
			c.out.Unedited = append(c.out.Unedited, path)
		default:
			c.out.Edited = append(c.out.Edited, path)
		}
	}
	files, err := vanished(ctx, c.repo, c.Earlier, c.out.Tree)
	if c.out.Vanished = listing.Files(files); err == nil && c.Outward != nil {
		var found []string
		found, err = leaving(ctx, c.repo, *c.Outward, changed)
		c.out.Leaving = listing.Text(found, listing.Few)
	}
	return err
}

func (c *comparer) listSince(ctx context.Context) (err error) {
	var since []git.Change
	if c.Since.Tree != "" {
		if since, err = c.changedSince(ctx); err != nil {
			return err
		}
	}
	sets := sortInto(c.Sets, since)
	if c.Inline != nil && len(sets[c.Inline.Code]) > 0 {
		dropped, err := c.droppedExamples(ctx)
		if err != nil {
			return err
		}
		revisions, err := readRevisions(ctx, c.repo, c.Inline.Languages, sets[c.Inline.Code])
		if err != nil {
			return err
		}
		sets.splitInline(*c.Inline, revisions, dropped)
	}
	c.out.Since = sets.listings(c.Most)
	return nil
}

// droppedExamples gives a test for whether a file has lost an example that the earlier work wrote.
// Its other examples follow the code that they document.
func (c *comparer) droppedExamples(ctx context.Context) (func(revision) bool, error) {
	earlier, err := c.repo.Diff(ctx, c.Since.Base, c.Since.Tree)
	if err != nil {
		return nil, err
	}
	revisions, err := readRevisions(ctx, c.repo, c.Inline.Languages, earlier)
	return func(now revision) bool {
		return slices.ContainsFunc(revisions, func(then revision) bool {
			return then.Path == now.Path && !now.after.KeepsExamples(then.after, then.before)
		})
	}, err
}

// changedSince leaves out what only came with a newer base: files that the work has never touched.
func (c *comparer) changedSince(ctx context.Context) ([]git.Change, error) {
	repo, with, now := c.repo, c.changesArgs, c.out
	then, err := repo.Tree(ctx, with.Since.Tree)
	if err != nil {
		return nil, err
	}
	since, err := repo.Diff(ctx, then, now.Tree)
	if err != nil || with.Since.Base == now.Base {
		return since, err
	}
	base, err := repo.Tree(ctx, with.Since.Base)
	if err != nil {
		return nil, err
	}
	touched := map[string]bool{}
	for _, ends := range [][2]string{{base, then}, {now.Base, now.Tree}} {
		paths, err := repo.Changed(ctx, ends[0], ends[1])
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			touched[path] = true
		}
	}
	return slices.DeleteFunc(since, func(c git.Change) bool { return !touched[c.Path] }), nil
}
