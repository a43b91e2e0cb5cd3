package audit

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/machine"
)

// checkEffect is the effect whose results are evidence about a tree.
const checkEffect = "check"

// Evidence is one recorded check.
type Evidence struct {
	Entry   int    `json:"entry"` // of its result
	State   string `json:"state"`
	Command string `json:"command"`
	Tree    string `json:"tree"`
	Outcome string `json:"outcome"`
	// Refused says that it was part of an attempt that the lifecycle refused.
	Refused bool `json:"refused,omitempty"`
	Rerun   bool `json:"rerun,omitempty"`

	with   json.RawMessage
	asked  checkArgs
	result checkResult
}

type checkArgs struct {
	Command, Dir, Tree string
	Clean              *struct{ Base string }
	Against            struct {
		Base, Floor string
		Red         struct{ List, Tree string }
	}
}

type checkResult struct {
	Command, Tree, Ending, Output string
	Tests                         *testNames
	verdict
}

// A verdict is what a lifecycle judges a check by, and so what a rerun must give again.
type verdict struct {
	Outcome string          `json:"outcome"`
	OK      bool            `json:"ok"`
	Found   bool            `json:"found"`
	Matched map[string]bool `json:"matched,omitempty"`
	Failing []string        `json:"failing,omitempty"`
}

func (v verdict) String() string {
	text, _ := json.Marshal(v) // strings and bools always encode
	return string(text)
}

// checksOf lists the checks that gave a result. One that cannot be decoded has no tree.
func checksOf(entries []machine.Entry) []Evidence {
	checks := []Evidence{}
	settled := 0 // the checks before this one belong to attempts that have ended
	for i := 1; i < len(entries); i++ {
		asked, e := entries[i-1], entries[i]
		if e.Input.Kind != machine.Result {
			settled = len(checks)
			continue
		}
		if asked.Effect != nil && asked.Effect.Effect == checkEffect && e.Input.Error == "" {
			c := Evidence{Entry: e.Seq, State: asked.State, with: asked.Effect.With}
			if errors.Join(json.Unmarshal(c.with, &c.asked), json.Unmarshal(e.Input.Data, &c.result)) == nil {
				c.Command, c.Tree, c.Outcome = c.result.Command, c.result.Tree, c.result.Outcome
			}
			checks = append(checks, c)
		}
		for ; settled < len(checks) && (len(e.Moves) > 0 || e.Stop != ""); settled++ {
			checks[settled].Refused = refusedAtOnce(e)
		}
	}
	return checks
}

// objects gives the ids that the check rests on: its tree, and any that it was asked for or compared with.
func (c Evidence) objects() []string {
	ids := []string{c.Tree, c.asked.Tree, c.asked.Against.Base, c.asked.Against.Floor, c.asked.Against.Red.Tree}
	if c.asked.Clean != nil {
		ids = append(ids, c.asked.Clean.Base)
	}
	return slices.DeleteFunc(ids, func(id string) bool { return !git.IsID(id) })
}

// A pack is what a record takes from one repository.
type pack struct {
	repo    *git.Repo
	ids     []string
	without []string // commits whose objects it leaves out
}

func (p pack) write(ctx context.Context, w io.Writer) error {
	if p.without != nil {
		return p.repo.PackNew(ctx, w, p.ids, p.without)
	}
	return p.repo.Pack(ctx, w, p.ids...)
}

// findTrees finds each check's tree in the repository at dir, or else where the check ran.
func findTrees(ctx context.Context, dir string, entries []machine.Entry) ([]pack, error) {
	repos, ids := map[string]*git.Repo{}, map[string][]string{}
	holds := func(dir string, c Evidence) bool {
		if repos[dir] == nil {
			repo, err := git.Open(ctx, dir, nil)
			if err != nil {
				return false
			}
			repos[dir] = repo
		}
		if _, err := repos[dir].Tree(ctx, c.Tree); err != nil {
			return false
		}
		ids[dir] = append(ids[dir], c.objects()...)
		return true
	}
	for _, c := range checksOf(entries) {
		ran := machine.Request{Dir: entries[0].Input.Origin.Dir}.Path(c.asked.Dir)
		if !holds(dir, c) && !holds(ran, c) {
			return nil, fmt.Errorf("the tree %s, on which the check of entry %d ran, is gone; only refs/machine/ keeps such trees", c.Tree, c.Entry)
		}
	}
	var packs []pack
	for _, dir := range slices.Sorted(maps.Keys(ids)) {
		if err := repos[dir].Whole(ctx, ids[dir]...); err != nil {
			return nil, err
		}
		packs = append(packs, pack{repo: repos[dir], ids: ids[dir]})
	}
	return packs, nil
}

func inMemory(ctx context.Context, packs []pack) (all [][]byte, err error) {
	for _, p := range packs {
		var b bytes.Buffer
		if err := p.write(ctx, &b); err != nil {
			return nil, err
		}
		all = append(all, b.Bytes())
	}
	return all, nil
}

// addPacks stores the trees of a record in repo.
func (a *auditor) addPacks(ctx context.Context, repo *git.Repo, rec *Record) error {
	var packs []io.Reader
	for _, pack := range rec.Packs {
		packs = append(packs, bytes.NewReader(pack))
	}
	for _, name := range rec.packFiles {
		file, err := os.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		packs = append(packs, file)
	}
	for _, pack := range packs {
		err := repo.AddPack(ctx, pack)
		if _, damaged := errors.AsType[*git.Error](err); damaged {
			return findingf(0, lacking(rec), "the record's trees are damaged: %v", err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// beside gives the repository as if it had the trees of a record too.
func (a *auditor) beside(ctx context.Context, rec *Record) (*git.Repo, error) {
	repo, err := a.repo.Overlay(filepath.Join(a.scratch, "objects"))
	if err != nil {
		return nil, err
	}
	return repo, a.addPacks(ctx, repo, rec)
}

// alone gives a repository that has the trees of a record, and only what that may leave out.
func (a *auditor) alone(ctx context.Context, rec *Record) (*git.Repo, error) {
	if rec.Format == landingFormat {
		return a.beside(ctx, rec)
	}
	dir, err := os.MkdirTemp(a.scratch, "trees-")
	if err != nil {
		return nil, err
	}
	repo, err := a.repo.Empty(ctx, dir)
	if err != nil {
		return nil, err
	}
	return repo, a.addPacks(ctx, repo, rec)
}

// checkTrees makes sure that each result is about what was asked, and that the record holds its whole tree.
func (a *auditor) checkTrees(ctx context.Context, rec *Record, checks []Evidence) error {
	if len(checks) == 0 {
		return nil
	}
	repo, err := a.alone(ctx, rec)
	if err != nil {
		return err
	}
	for _, c := range checks {
		if !git.IsID(c.Tree) || c.Command != c.asked.Command {
			return findingf(c.Entry, "", "it is not a result of the check `%s`, which was asked for", c.asked.Command)
		}
		err := repo.Whole(ctx, c.objects()...)
		if _, missing := errors.AsType[*git.Error](err); missing {
			return findingf(c.Entry, lacking(rec), "the record does not hold the whole tree that its check ran on: %v", err)
		} else if err != nil {
			return err
		}
		if !git.IsID(c.asked.Tree) || c.asked.Tree == c.Tree {
			continue
		}
		if tree, _ := repo.Tree(ctx, c.asked.Tree); tree != c.Tree {
			return findingf(c.Entry, "", "its check ran on the tree %.12s, but was asked to run on %.12s", c.Tree, c.asked.Tree)
		}
	}
	return nil
}

func lacking(rec *Record) (hint string) {
	if rec.Format == landingFormat {
		return "it leaves out what its base has, so this clone needs the whole history"
	}
	return ""
}

// refusedAtOnce reports whether the first branch that an entry took is known to be a refusal.
// With several moves, a refusal may be that of a later state.
func refusedAtOnce(e machine.Entry) bool {
	branches := len(e.Moves)
	if e.Stop != "" {
		branches++
	}
	return branches == 1 && e.Outcome != nil && e.Outcome.Code != machine.Fault
}
