// Package bench times whole processes against the floor. Run it with `make bench`.
package bench

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"text/tabwriter"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
)

var (
	rounds = flag.Int("rounds", 41, "how often each case is timed")
	only   = flag.String("only", "", "a pattern for the cases to time")
	keep   = flag.String("keep", "", "a folder in which to leave the scratch repositories")
)

// A scene is a scratch repository that cases are timed in.
type scene struct {
	fixture string // an archive of the scenarios, for its files and scripts
	setup   string // shell
	fill    func(b *testing.B, repo string)
	reset   string // shell, before each timing; the store is always put back

	work string
}

// A row is one case.
type row struct {
	name    string
	scene   *scene
	args    []string // of machine, unless program is set
	program string
	script  func(t *timing) // several commands, in place of one
	stdin   string
	against string  // the row that it is measured in; default: the floor
	most    float64 // the target, in those
	mostMiB float64
	rounds  int // fewer, for a slow case

	wall, cpu []time.Duration
	peakMiB   float64
}

type bench struct {
	*testing.B
	root string
}

func BenchmarkFloors(tb *testing.B) {
	b := bench{tb, cmp.Or(*keep, tb.TempDir())}
	for name, pkg := range map[string]string{"machine": "../../cmd/machine", "floor": "./floor"} {
		build := exec.Command("go", "build", "-o", filepath.Join(b.root, name), pkg)
		build.Env = append(build.Environ(), "CGO_ENABLED=0") // as it ships
		if out, err := build.CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, out)
		}
	}
	all := append([]*row{{name: "floor", scene: &scene{}, program: filepath.Join(b.root, "floor")}}, cases()...)
	named := func(name string) *row {
		return all[slices.IndexFunc(all, func(r *row) bool { return r.name == cmp.Or(name, "floor") })]
	}
	chosen := regexp.MustCompile(*only)
	rows := slices.DeleteFunc(slices.Clone(all), func(r *row) bool {
		return !slices.ContainsFunc(all, func(c *row) bool { return chosen.MatchString(c.name) && (c == r || named(c.against) == r) })
	})
	for _, r := range rows {
		b.prepare(r.scene)
	}
	for round := range *rounds {
		for _, r := range rows {
			if r.rounds == 0 || round < r.rounds {
				b.time(r)
			}
		}
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\ncase\tmedian ms\tcpu ms\tpeak MiB\tratio\tto\ttarget")
	for _, r := range rows {
		base := named(r.against)
		ratio, verdict := median(r.wall)/median(base.wall), ""
		if r.most > 0 {
			verdict = fmt.Sprint(r.most)
		}
		if r.mostMiB > 0 {
			verdict = strings.TrimPrefix(fmt.Sprint(verdict, ", ", r.mostMiB, " MiB"), ", ")
		}
		if r.most > 0 && ratio > r.most || r.mostMiB > 0 && r.peakMiB > r.mostMiB {
			verdict += " MISSED"
		}
		fmt.Fprintf(table, "%s\t%.1f\t%.1f\t%.0f\t%.2f\t%s\t%s\n", r.name, median(r.wall), median(r.cpu), r.peakMiB, ratio, base.name, verdict)
	}
	table.Flush()
	b.ReportMetric(0, "ns/op")
}

func median(times []time.Duration) float64 {
	if len(times) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(times))[len(times)/2].Seconds() * 1000
}

func (b bench) command(s *scene, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = filepath.Join(s.work, "repo")
	cmd.Env = []string{"HOME=" + s.work, "WORK=" + s.work, "GIT_CONFIG_NOSYSTEM=1", "MACHINE_OWNER=bench",
		"PATH=" + strings.Join([]string{filepath.Join(s.work, "bin"), b.root, os.Getenv("PATH")}, ":")}
	return cmd
}

func (b bench) shell(s *scene, script string) {
	if out, err := b.command(s, "sh", "-ec", script).CombinedOutput(); err != nil {
		b.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func (b bench) prepare(s *scene) {
	if s.work != "" {
		return
	}
	var err error
	if s.work, err = os.MkdirTemp(b.root, "scene"); err != nil {
		b.Fatal(err)
	}
	archive := &txtar.Archive{}
	if s.fixture != "" {
		if archive, err = txtar.ParseFile("../testdata/" + s.fixture); err != nil {
			b.Fatal(err)
		}
	}
	archive.Files = append(archive.Files, txtar.File{Name: "repo/.keep"},
		txtar.File{Name: ".gitconfig", Data: []byte("[user]\nname = Tester\nemail = tester@example.com\n[gc]\nauto = 0\n")})
	if err := txtar.Write(archive, s.work); err != nil {
		b.Fatal(err)
	}
	b.shell(s, "mkdir -p ../bin; chmod -R +x ../bin; git init -qb main; git add -A; git commit -qm Start\n"+s.setup)
	if s.fill != nil {
		s.fill(b.B, filepath.Join(s.work, "repo"))
	}
	b.shell(s, "mkdir -p .git/machine; cp -R .git/machine ../saved")
}

// A timing is one round of a row.
type timing struct {
	bench
	*row
	round int
	used  time.Duration // of the processor
}

func (b bench) time(r *row) {
	t := &timing{bench: b, row: r, round: len(r.wall)}
	script := r.script
	if script == nil {
		script = func(t *timing) {
			cmd := b.command(r.scene, cmp.Or(r.program, filepath.Join(b.root, "machine")), r.args...)
			cmd.Stdin = strings.NewReader(strings.ReplaceAll(r.stdin, "$WORK", r.scene.work))
			t.run(cmd)
		}
	}
	if r.program == "" && r.script == nil {
		// The sync keeps the copy out of the timed write.
		b.shell(r.scene, "rm -rf .git/machine; cp -R ../saved .git/machine; test -e ../saved/machine.db && sync .git/machine/machine.db* .git/machine\n:\n"+r.scene.reset)
	}
	start := time.Now()
	script(t)
	r.wall, r.cpu = append(r.wall, time.Since(start)), append(r.cpu, t.used)
}

func (t *timing) run(cmd *exec.Cmd) {
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %s: %v\n%.2000s", t.name, cmd, err, out)
	}
	t.used += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" { // which counts bytes, not KiB
		peak /= 1024
	}
	t.peakMiB = max(t.peakMiB, peak)
}
