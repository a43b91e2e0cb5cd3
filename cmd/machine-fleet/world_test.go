package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
)

// patience only ends a test that has hung.
var patience = flag.Duration("patience", 4*time.Minute, "how long to wait for anything")

// programs builds both, as they ship, and gives their folder.
var programs = sync.OnceValues(func() (string, error) {
	dir, err := filepath.Abs("../../.build/test/fleet")
	for _, from := range []string{"../machine", "."} {
		build := exec.Command("go", "build", "-C", from, "-buildvcs=false", "-o", dir+"/", ".")
		build.Env = append(build.Environ(), "CGO_ENABLED=0")
		if out, failed := build.CombinedOutput(); failed != nil {
			err = errors.Join(err, fmt.Errorf("go build: %w\n%s", failed, out))
		}
	}
	return dir, err
})

// A world is a Temporal server, a bare remote, an operator's clone, and hosts.
type world struct {
	testing.TB
	dir     string
	address string
	env     []string
	server  *process
	hosts   map[string]*process
}

func newWorld(t testing.TB) *world {
	for _, need := range []string{"temporal", "ssh-keygen"} {
		if _, err := exec.LookPath(need); err != nil {
			t.Skip("needs " + need)
		}
	}
	bin, err := programs()
	if err != nil {
		t.Fatal(err)
	}
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	w := &world{TB: t, dir: dir, address: freeAddress(t), hosts: map[string]*process{}}
	w.env = []string{"WORK=" + dir, "PATH=" + strings.Join([]string{w.path("bin"), bin, os.Getenv("PATH")}, ":"),
		"GIT_CONFIG_NOSYSTEM=1", "TEMPORAL_ADDRESS=" + w.address, "TEMPORAL_VERSION_CHECK_DISABLED=1"}
	fixture, err := txtar.ParseFile("testdata/world.txtar")
	w.must(err)
	for _, f := range fixture.Files {
		w.write(f.Name, string(f.Data))
	}
	w.must(os.Mkdir(w.path("traps"), 0o777))
	w.home("operator")
	w.sh(`ssh-keygen -q -t ed25519 -N '' -C '' -f ../key
		for spec in .machine/*.cue; do echo "approvers: [\"owner@example.com $(cat ../key.pub)\"]" >>$spec; done
		git init -q && git add -A && git commit -qm Start && git tag start
		git clone -q --bare . ../project.git && git remote add origin ../project.git && git fetch -q && git branch -qu origin/main`)
	w.startServer()
	return w
}

func freeAddress(t testing.TB) string {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	return l.Addr().String()
}

func (w *world) must(err error) {
	if w.Helper(); err != nil {
		w.Fatal(err)
	}
}

func (w *world) path(name ...string) string {
	return filepath.Join(append([]string{w.dir}, name...)...)
}

func (w *world) write(name, text string) {
	mode := os.FileMode(0o666)
	if strings.HasPrefix(text, "#!") {
		mode = 0o777
	}
	// A script that is open for writing while another test forks could not be run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	w.must(errors.Join(os.MkdirAll(filepath.Dir(w.path(name)), 0o777), os.WriteFile(w.path(name), []byte(text), mode)))
}

func (w *world) read(name string) string {
	text, _ := os.ReadFile(w.path(name)) // what is not there yet is empty
	return strings.TrimSpace(string(text))
}

func (w *world) home(name string) string {
	w.write("homes/"+name+"/.gitconfig", fmt.Sprintf("[user]\nname = %s\nemail = %[1]s@example.com\n[init]\ndefaultBranch = main\n[core]\nhooksPath = %s\n", name, w.path("hooks")))
	return "HOME=" + w.path("homes", name)
}

// A process runs in the background until it is ended, at the latest with its test.
type process struct {
	*exec.Cmd
	done chan struct{}
}

func (w *world) spawn(name, line string, env ...string) *process {
	log, err := os.OpenFile(w.path(name+".log"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	w.must(err)
	defer log.Close()
	p := &process{exec.Command("sh", "-c", "export HOST_PID=$$; exec "+line), make(chan struct{})}
	p.Dir, p.Env, p.Stdout, p.Stderr = w.dir, slices.Concat(w.env, []string{w.home(name)}, env), log, log
	w.must(p.Start())
	go func() {
		p.Wait()
		close(p.done)
	}()
	_, isBenchmark := w.TB.(*testing.B)
	w.Cleanup(func() {
		if p.end(syscall.SIGCONT, syscall.SIGTERM); w.Failed() && name != "server" && !isBenchmark {
			w.Logf("%s:\n%s", name, w.read(name+".log"))
		}
	})
	return p
}

func (p *process) end(signals ...os.Signal) {
	for _, s := range signals {
		p.Process.Signal(s) // it may have ended
	}
	select {
	case <-p.done:
	case <-time.After(30 * time.Second):
		p.Process.Kill()
		<-p.done
	}
}

func (w *world) startServer() {
	_, port, _ := net.SplitHostPort(w.address)
	w.server = w.spawn("server", "temporal server start-dev --ip 127.0.0.1 --port "+port+" --headless --db-filename temporal.db "+
		"--dynamic-config-value frontend.enableServerVersionCheck=false")
	w.until("the server is up", func() bool {
		_, status := w.try("temporal workflow count")
		return status == 0
	})
}

// startHost starts a worker with a HOME of its own, and so with clones at paths of its own.
func (w *world) startHost(name, flags string, env ...string) {
	const ready = "works for the fleet"
	before := strings.Count(w.read(name+".log"), ready)
	w.hosts[name] = w.spawn(name, "machine-fleet worker --repo project.git --heartbeat 6s --name "+name+" "+flags, append(env, "HOST="+name)...)
	w.until(name+" works", func() bool { return strings.Count(w.read(name+".log"), ready) > before })
}

func (w *world) startHosts() *world {
	for _, name := range []string{"one", "two", "three"} {
		w.startHost(name, "")
	}
	return w
}

// try runs a shell line in the operator's clone.
func (w *world) try(line string) (output string, status int) {
	cmd := exec.Command("sh", "-ec", line)
	cmd.Dir, cmd.Env = w.path("repo"), append(slices.Clip(w.env), "HOME="+w.path("homes", "operator"))
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &stdout, &stderr, time.Second
	if err := cmd.Start(); err != nil {
		return err.Error(), -1
	}
	defer time.AfterFunc(*patience, func() { cmd.Process.Kill() }).Stop()
	if cmd.Wait() != nil {
		stdout.Write(stderr.Bytes())
	}
	return strings.TrimSpace(stdout.String()), cmd.ProcessState.ExitCode()
}

func (w *world) sh(line string) string {
	w.Helper()
	return w.exits(0, line, "")
}

// exits requires a status, and some text in the output.
func (w *world) exits(want int, line, text string) string {
	w.Helper()
	output, status := w.try(line)
	if status != want || !strings.Contains(output, text) {
		w.Fatalf("%s\nexits %d, want %d and %q:\n%s", line, status, want, text, output)
	}
	return output
}

func (w *world) equal(what, got, want string) {
	if w.Helper(); got != want {
		w.Fatalf("%s:\n%s\nwant:\n%s", what, got, want)
	}
}

func (w *world) until(what string, holds func() bool) {
	w.Helper()
	for end := time.Now().Add(*patience); !holds(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(end) {
			status, _ := w.try("machine-fleet status --all")
			w.Fatalf("it never came true that %s:\n%s", what, status)
		}
	}
}

// label reads a run's straight from the remote.
func (w *world) label(run string) (l struct {
	State, Phase, Holder string
	NeedsPerson          bool `json:"needs_person"`
	Fleet                struct{ Stop string }
}) {
	text, _ := w.try("git -C ../project.git show refs/machine-runs/" + run + ":run.json")
	json.Unmarshal([]byte(text), &l) // with no ref, it is empty
	return l
}

// stops waits until the fleet has stopped each run for that reason.
func (w *world) stops(why string, runs ...string) {
	w.Helper()
	for _, run := range runs {
		w.until(run+" stops as "+why, func() bool {
			l := w.label(run)
			// A leg that is cut short gives no reason, even if it has come that far.
			return l.Holder == "" && (l.Fleet.Stop == why || why == "gate" && l.NeedsPerson || why == "final" && l.Phase == why)
		})
	}
}

func (w *world) start(run string, more ...string) {
	w.Helper()
	w.sh("machine-fleet start task --id " + run + " type=feature title='Add " + run + "' " + strings.Join(more, " "))
}

func approval(run string) string { return "machine-fleet approve " + run + " --key ../key" }

// trap has a host run a shell line when it next comes to that point.
func (w *world) trap(point, line string) {
	os.Remove(w.path("traps", point+".host"))
	w.write("trap", line)
	w.must(os.Rename(w.path("trap"), w.path("traps", point)))
}

// sprung waits for a trap, and names the host.
func (w *world) sprung(point string) (host string) {
	w.Helper()
	w.until("a host comes to "+point, func() bool {
		host = w.read("traps/" + point + ".host")
		return host != ""
	})
	return host
}

// landedOnce requires that these runs, and no others, have each ended once and put one commit on main, with a sound record.
func (w *world) landedOnce(runs ...string) {
	w.Helper()
	var titles []string
	for _, run := range runs {
		titles = append(titles, "Add "+run)
		w.equal("the state of "+run, w.label(run).State, "landed")
		w.endedOnce(run)
	}
	w.sh("git pull -q --ff-only && git fetch -q origin 'refs/notes/*:refs/notes/*'")
	w.equal("the commits", w.sh("git log --no-merges --format=%s start..main | LC_ALL=C sort"), strings.Join(slices.Sorted(slices.Values(titles)), "\n"))
	w.sh("sh run.sh && machine audit --range start..main --lifecycle task --rerun")
}

// endedOnce requires one final commit in a run's ref, a workflow that has completed, and a record that holds.
func (w *world) endedOnce(run string) {
	w.Helper()
	ends := w.sh(`cd ../project.git; git grep -l '"phase": "final"' $(git rev-list --first-parent refs/machine-runs/` + run + `) -- run.json`)
	w.equal("the ends of "+run, fmt.Sprint(len(strings.Fields(ends))), "1")
	w.exits(0, "temporal workflow result -w project/"+run, "COMPLETED")
	w.sh(fmt.Sprintf(`git clone -q ../project.git ../audit-%s; cd ../audit-%[1]s
		machine pull %[1]s; machine log %[1]s --export ../%[1]s.record; machine audit ../%[1]s.record --rerun`, run))
}

func (w *world) turnsOf(run string) (stages string) {
	for line := range strings.Lines(w.read("turns")) {
		if fields := strings.Fields(line); fields[0] == run {
			stages += " " + fields[1]
		}
	}
	return cmp.Or(strings.TrimSpace(stages), "none")
}
