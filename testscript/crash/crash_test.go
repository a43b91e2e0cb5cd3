// Package crash kills the program along each built-in's main path, and compares the outcome with an undisturbed one.
package crash

import (
	_ "embed"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/machine/machine/testscript"
	"github.com/machine/machine/testscript/internal/program"
)

var soak = flag.Int("soak", 0, "tell the longer stories too, kill all of them round git's writes, and then this many times at random moments")

//go:embed props.txtar
var props []byte

func TestCrashes(t *testing.T) {
	built := program.Build(t, "../..", "crash")
	all := stories
	if *soak > 0 {
		all = slices.Concat(stories, longer)
	}
	for _, s := range all {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			shared := "SHARED=" + t.TempDir() // for what must be the same in every telling, such as a key
			calm, _ := s.tell(t, built, shared)
			compare := func(env ...string) int {
				got, kills := s.tell(t, built, append(env, shared)...)
				t.Logf("%d kills", kills)
				if d := diff.Diff("undisturbed", outcome(t, calm), "killed", outcome(t, got)); d != nil {
					t.Fatalf("%s", d)
				}
				t.Run("replay", func(t *testing.T) { replayAll(t, got) })
				return kills
			}
			points := []string{"MACHINE_CRASH=" + t.TempDir()}
			// Outside an effect, git's writes are the only moments that there are to kill at.
			if *soak > 0 || strings.HasPrefix(s.fixture, "travel/") {
				points = append(points, "KILL_AT_GIT=1")
			}
			if compare(points...) == 0 {
				t.Error("nothing was killed")
			}
			for range *soak {
				compare("SOAK=1")
			}
			t.Run("random events", func(t *testing.T) { sendRandomEvents(t, calm) })
		})
	}
}

// tell runs the story, and returns a folder with its outcome and its store.
func (s story) tell(t *testing.T, program string, env ...string) (dir string, kills int) {
	archive, err := txtar.ParseFile("../testdata/" + s.fixture)
	if err != nil {
		t.Fatal(err)
	}
	remote, err := txtar.ParseFile("../testdata/task/_remote.txtar")
	if err != nil {
		t.Fatal(err)
	}
	if strings.HasPrefix(s.fixture, "task/") {
		archive.Files = append(archive.Files, remote.Files...)
	}
	// The operator answers again whenever a kill has swallowed a yes.
	archive.Comment = []byte("operator -answer $ANSWERS sh -ex $WORK/story\ncd $WORK\nexec machine describe $OUT\n")
	archive.Files = append(archive.Files, txtar.File{Name: "story", Data: []byte(s.script)})
	archive.Files = append(archive.Files, txtar.Parse(props).Files...)
	dir, tally := t.TempDir(), t.TempDir()
	file := filepath.Join(dir, "story.txtar")
	if err := os.WriteFile(file, txtar.Format(archive), 0o666); err != nil {
		t.Fatal(err)
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	env = append(env, "PROGRAM="+program, "OUT="+dir, "KILLS="+tally, "ANSWERS="+strings.Repeat("yes\n", 200))
	if result := (testscript.Runner{Program: self, Env: env}).Run(file); result.Failed {
		t.Fatal(strings.ReplaceAll(result.Log, "yes\n", ""))
	}
	entries, err := os.ReadDir(tally)
	if err != nil {
		t.Fatal(err)
	}
	return dir, len(entries)
}

func outcome(t *testing.T, dir string) []byte {
	text, err := os.ReadFile(filepath.Join(dir, "outcome"))
	if err != nil {
		t.Fatal(err)
	}
	return text
}
