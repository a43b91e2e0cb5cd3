package travel

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/machine/machine/effects/audit"
	"github.com/machine/machine/effects/internal/git"
	"github.com/machine/machine/effects/internal/listing"
	"github.com/machine/machine/effects/internal/proc"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

// Of a run's own folder these go along: the lists of tests that its proofs name, and the output of its checks.
const (
	listsDir = "tests"
	logsDir  = "checks"

	logEnds = 32 << 10 // of a longer log, so much of each end is kept
)

// A Tied run cannot travel as it is.
type Tied struct{ Run, Why string }

func (e Tied) Error() string { return fmt.Sprintf("run %s cannot travel: %s", e.Run, e.Why) }

// Unwrap makes it a refusal.
func (e Tied) Unwrap() error { return machine.Errorf(machine.Refused, "", "%s", e.Error()) }

// whereabouts says where a run's work is. Its Dir is the checkout that goes along, or "".
func whereabouts(sp *spec.Spec, s machine.Snapshot) (work spec.Change, err error) {
	declared, err := sp.Change(s.Facts())
	if work.Dir = s.Checkout; declared != nil {
		work = *declared
	}
	if work.Checkout != nil {
		work.Dir = *work.Checkout
	}
	if work.Checkout == nil || work.Dir != "" {
		work.Dir = machine.Request{Dir: s.Dir}.Path(work.Dir)
	}
	return work, err
}

func ignored(work spec.Change) git.Paths {
	return git.Paths{Globs: work.Ignore.Globs, Paths: work.Ignore.Paths}
}

// pack makes the parcel that follows was, with l's holder and fleet. The caller has the run locked.
func (t *Remote) pack(ctx context.Context, was *Parcel, l Label) (*Parcel, error) {
	report, err := t.Runtime.Status(l.Run)
	if err == nil {
		err = t.checkFree(ctx, report)
	}
	if err != nil {
		return nil, err
	}
	from := contents{Main: cmp.Or(report.Site.Main, t.git.Root)}
	if from.Checkout, err = t.readCheckout(ctx, report.Snapshot); err != nil {
		return nil, err
	}
	if from.Refs, err = t.git.Refs(ctx, git.RunFolder(l.Run)); err != nil {
		return nil, err
	}
	maps.DeleteFunc(from.Refs, func(name, _ string) bool { return !travels(name) })
	record, ids, err := audit.Journal(t.Runtime, l.Run)
	if err != nil {
		return nil, err
	}
	cargo := map[string]git.Object{}
	needs := []string{from.Checkout.Head}
	if cargo[keptDir], needs, err = t.keep(ctx, slices.AppendSeq(ids, maps.Values(from.Refs)), needs); err != nil {
		return nil, err
	}
	if cargo[recordFile], err = storeJSON(ctx, t.git.Repo, record); err != nil {
		return nil, err
	}
	if cargo[contentsFile], err = storeJSON(ctx, t.git.Repo, from); err != nil {
		return nil, err
	}
	if cargo[filesDir], err = t.packFiles(ctx, t.Runtime.RunDir(l.Run)); err != nil {
		return nil, err
	}
	if from.Checkout.Tree != "" {
		cargo[workDir] = git.Object{Kind: "tree", ID: from.Checkout.Tree}
	}
	tree, err := t.git.NewTree(ctx, cargo)
	if err != nil {
		return nil, err
	}
	l = describe(report.Snapshot, Label{Cargo: tree.ID, Holder: l.Holder, Fleet: l.Fleet})
	return t.seal(ctx, was, l, needs)
}

// describe fills in what a label says of the run itself.
func describe(s machine.Snapshot, l Label) Label {
	var summary struct{ Title string }
	json.Unmarshal(s.View.Summary, &summary) // a title that is not text is none
	l.Run, l.Lifecycle, l.Title, l.State, l.Phase = s.Run, s.Lifecycle, summary.Title, s.Node.State, s.Phase
	l.Seq, l.Head, l.Updated, l.NeedsPerson = s.Seq, s.Head, s.Updated, s.Phase == machine.AtGate || s.NeedsConsent()
	l.Spec = s.Spec
	if l.Phase == machine.Running { // it is not, wherever this is opened
		l.Phase = machine.Interrupted
	}
	return l
}

// travels tells a ref of a run that other clones may get from one that is this clone's own.
func travels(name string) bool {
	kind, rest, _ := strings.Cut(name, "/")
	return kind != memory && !strings.HasPrefix(rest, asideMark)
}

func (t *Remote) checkFree(ctx context.Context, report machine.Report) error {
	if report.Stranded != nil {
		return report.Stranded
	} else if report.MovedFrom != "" {
		return Tied{report.Run, "its repository has moved, and `machine step " + report.Run + "` must bring it here first"}
	}
	if main := cmp.Or(report.Site.Main, t.git.Root); main != t.git.Root {
		if other, err := git.Open(ctx, main, nil); err != nil || other.Common() != t.git.Common() {
			return Tied{report.Run, "it was started in " + main + ", which is no checkout of this repository"}
		}
	}
	tie, err := t.Runtime.Tie(report.Snapshot)
	if err == nil && tie != "" {
		err = Tied{report.Run, "it " + tie + ", which only this clone's store knows"}
	}
	return err
}

func (t *Remote) readCheckout(ctx context.Context, s machine.Snapshot) (c checkout, err error) {
	sp, err := t.Runtime.Pinned(s.Spec)
	if err != nil {
		return c, err
	}
	work, err := whereabouts(sp, s)
	if err != nil || work.Dir == "" || s.Phase == machine.Final && !git.Exists(work.Dir) {
		return c, err
	}
	repo, err := git.Open(ctx, work.Dir, nil)
	if problem, err := git.SplitProblem(err); err != nil {
		return c, err
	} else if problem != "" {
		return c, Tied{s.Run, problem}
	} else if repo.Common() != t.git.Common() {
		return c, Tied{s.Run, "it works in " + repo.Root + ", which is no checkout of this repository"}
	} else if op := repo.Busy(); op != "" {
		return c, Tied{s.Run, fmt.Sprintf("a %s is under way in %s, and must be finished or dropped first", op, repo.Root)}
	}
	files, err := repo.Fingerprint(ctx, git.View{Ignore: ignored(work)})
	if err != nil {
		return c, err
	} else if files.Head == "" {
		return c, Tied{s.Run, repo.Root + " has no commit yet"}
	} else if len(files.Nested) > 0 {
		return c, Tied{s.Run, "no commit can hold the work in the inner repository " + listing.Files(slices.Sorted(maps.Keys(files.Nested)))}
	}
	if err := checkSubmodules(ctx, repo, s.Run, files.Tree); err != nil {
		return c, err
	}
	c = checkout{Dir: repo.Root, Head: files.Head, Tree: files.Tree}
	if inner := strings.TrimPrefix(git.Real(work.Dir), repo.Root); repo.Root != t.git.Root && strings.HasSuffix(work.Dir, inner) {
		c.Dir = strings.TrimSuffix(work.Dir, inner) // as the run spells it, links and all
	}
	c.Branch, err = repo.Branch(ctx)
	return c, err
}

// checkSubmodules refuses a tree with a submodule's commit that only this checkout has.
func checkSubmodules(ctx context.Context, repo *git.Repo, run, tree string) error {
	all, err := repo.Submodules(ctx)
	if err != nil {
		return err
	}
	for _, s := range all {
		there, removed := repo.Entries(ctx, tree+":"+strings.TrimSuffix(filepath.Dir(s.Path), "."))
		if removed != nil { // the work has removed its folder
			continue
		}
		s.Commit = there[filepath.Base(s.Path)].ID
		if lost, err := repo.Unpublished(ctx, s); err != nil {
			return err
		} else if lost {
			return Tied{run, "nobody could fetch the commit of the submodule " + s.Path + ", which must be pushed first"}
		}
	}
	return nil
}

// keep gives a tree of those ids that are trees and blobs, and adds the commits to needs.
func (t *Remote) keep(ctx context.Context, ids, needs []string) (git.Object, []string, error) {
	objects, err := t.git.Objects(ctx, slices.Compact(slices.Sorted(slices.Values(ids))))
	if err != nil {
		return git.Object{}, nil, err
	}
	kept := map[string]git.Object{}
	for _, o := range objects {
		if o.Kind == "commit" {
			needs = append(needs, o.ID)
		} else {
			kept[o.ID] = o
		}
	}
	tree, err := t.git.NewTree(ctx, kept)
	return tree, needs, err
}

// goesAlong accepts a file of a run's folder. What a command gave on a base is left, for the next host to find out itself.
func goesAlong(folder, name string) bool {
	return filepath.IsLocal(name) && filepath.Base(name) == name &&
		(folder == listsDir && git.IsID(name) || folder == logsDir && strings.HasSuffix(name, ".log"))
}

// packFiles gives a tree with each file under the name FOLDER-NAME.
func (t *Remote) packFiles(ctx context.Context, runDir string) (git.Object, error) {
	scratch, err := os.MkdirTemp("", "machine-pack-")
	if err != nil {
		return git.Object{}, err
	}
	defer os.RemoveAll(scratch)
	var names, paths []string
	for _, folder := range []string{listsDir, logsDir} {
		entries, _ := os.ReadDir(filepath.Join(runDir, folder)) // no folder, no files
		for _, entry := range entries {
			if !entry.Type().IsRegular() || !goesAlong(folder, entry.Name()) {
				continue
			}
			path := filepath.Join(runDir, folder, entry.Name())
			if folder == logsDir {
				if path, err = shorten(path, scratch); err != nil {
					return git.Object{}, err
				}
			}
			names, paths = append(names, folder+"-"+entry.Name()), append(paths, path)
		}
	}
	blobs, err := t.git.Store(ctx, paths...)
	if err != nil {
		return git.Object{}, err
	}
	files := map[string]git.Object{}
	for i, blob := range blobs {
		files[names[i]] = blob
	}
	return t.git.NewTree(ctx, files)
}

// shorten gives the path of a log, or of its two ends.
func shorten(path, scratch string) (string, error) {
	const mark = 100 // room for the line that says what is left out, so that it is not shortened again
	if info, err := os.Stat(path); err != nil || info.Size() <= 2*logEnds+mark {
		return path, err
	}
	log, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer log.Close()
	ends := &proc.Capture{Limit: logEnds}
	if _, err := io.Copy(ends, log); err != nil {
		return "", err
	}
	short := filepath.Join(scratch, filepath.Base(path))
	return short, os.WriteFile(short, []byte(ends.String()), 0o666)
}
