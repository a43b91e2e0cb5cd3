// Package browser tries `machine ui` as it ships: in Chromium where there is one, and over plain HTTP.
package browser

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/machine/machine/testscript/internal/program"
)

// patience ends a wait for what will not come. No test is about how long anything takes.
const patience = 90 * time.Second

// A world is a scratch repository, with the scripts of an archive on its path.
type world struct {
	testing.TB
	work, repo, program string
}

var built string

func newWorld(t testing.TB) *world { return worldOf(t, "testdata/project.txtar", "shop") }

func worldOf(t testing.TB, fixture, repo string) *world {
	work, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	archive, err := txtar.ParseFile(fixture)
	if err != nil {
		t.Fatal(err)
	}
	archive.Files = append(archive.Files, txtar.File{Name: ".gitconfig", Data: []byte("[user]\nname = Tester\nemail = tester@example.com\n")})
	if err := txtar.Write(archive, work); err != nil {
		t.Fatal(err)
	}
	if built == "" {
		built = program.Build(t, "../..", "browser")
	}
	w := &world{t, work, filepath.Join(work, repo), built}
	w.sh("chmod +x ../bin/*; echo .rune/worktrees/ >.gitignore; git init -qb main; git add -A; git commit -qm Start")
	return w
}

// command has no terminal, and none of the variables that an agent sets.
func (w *world) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.SysProcAttr = w.repo, &syscall.SysProcAttr{Setsid: true}
	cmd.Env = []string{"HOME=" + w.work, "WORK=" + w.work, "GIT_CONFIG_NOSYSTEM=1",
		"PATH=" + strings.Join([]string{filepath.Join(w.work, "bin"), filepath.Dir(w.program), os.Getenv("PATH")}, ":")}
	return cmd
}

func (w *world) sh(script string, args ...string) string {
	w.Helper()
	out, err := w.command("sh", append([]string{"-ec", script, "sh"}, args...)...).CombinedOutput()
	if err != nil {
		w.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

// begin starts a script, which ends with the test if it has not before.
func (w *world) begin(script string) *exec.Cmd {
	cmd := w.command("sh", "-ec", script)
	if err := cmd.Start(); err != nil {
		w.Fatal(err)
	}
	w.Cleanup(func() { stop(cmd) })
	return cmd
}

func stop(cmd *exec.Cmd) {
	if cmd.ProcessState == nil {
		syscall.Kill(-cmd.Process.Pid, syscall.SIGINT)
		cmd.Wait()
	}
}

func (w *world) write(name, text string) {
	if err := os.WriteFile(filepath.Join(w.work, name), []byte(text), 0o666); err != nil {
		w.Fatal(err)
	}
}

type status struct {
	State, Phase, Instruct string
	Seq                    int
}

func (w *world) status(run string) (s status) {
	w.Helper()
	if err := json.Unmarshal([]byte(w.sh(`machine status "$1" --json`, run)), &s); err != nil {
		w.Fatal(err)
	}
	return s
}

func (w *world) wantState(run, state string) {
	w.Helper()
	if s := w.status(run); s.State != state {
		w.Fatalf("%s is in %s, not %s", run, s.State, state)
	}
}

func (w *world) wantText(text string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			w.Fatalf("%q is not in:\n%s", part, text)
		}
	}
}

// A server is `machine ui` at a terminal.
type server struct {
	*exec.Cmd
	link, base, token string
	terminal          *os.File
	printed           string // the file that has its stdout and stderr
}

var linkPattern = regexp.MustCompile(`(http://127\.0\.0\.1:\d+)/#token=(\w+)`)

func (w *world) serve(args ...string) *server {
	w.Helper()
	terminal, tty, err := pty.Open()
	if err != nil {
		w.Fatal(err)
	}
	defer tty.Close()
	printed, err := os.CreateTemp(w.work, "printed")
	if err != nil {
		w.Fatal(err)
	}
	defer printed.Close()
	s := &server{Cmd: w.command(w.program, append([]string{"ui"}, args...)...), terminal: terminal, printed: printed.Name()}
	s.Stdin, s.Stdout, s.Stderr, s.SysProcAttr.Setctty = tty, printed, printed, true
	if err := s.Start(); err != nil {
		w.Fatal(err)
	}
	w.Cleanup(func() { stop(s.Cmd); terminal.Close() })
	w.readLink(s, terminal)
	return s
}

// serveReadOnly gives it no terminal.
func (w *world) serveReadOnly() *server {
	w.Helper()
	s := &server{Cmd: w.command(w.program, "ui", "--read-only")}
	stdout, err := s.StdoutPipe()
	if err == nil {
		err = s.Start()
	}
	if err != nil {
		w.Fatal(err)
	}
	w.Cleanup(func() { stop(s.Cmd) })
	w.readLink(s, stdout)
	return s
}

func (w *world) readLink(s *server, from io.Reader) {
	w.Helper()
	defer time.AfterFunc(patience, func() { s.Process.Kill() }).Stop()
	for lines := bufio.NewScanner(from); lines.Scan(); {
		if found := linkPattern.FindStringSubmatch(lines.Text()); found != nil {
			s.link, s.base, s.token = found[0], found[1], found[2]
			return
		}
	}
	printed, _ := os.ReadFile(s.printed)
	w.Fatalf("machine ui gave no link\n%s", printed)
}

// answer types a line at the server's terminal, once that has shown the prompt.
func (w *world) answer(s *server, prompt, line string) {
	w.Helper()
	defer time.AfterFunc(patience, func() { s.Process.Kill() }).Stop()
	for shown, more := "", make([]byte, 256); !strings.Contains(shown, prompt); {
		n, err := s.terminal.Read(more)
		if shown += string(more[:n]); err != nil {
			w.Fatalf("the terminal never asked for the %s: %s", prompt, shown)
		}
	}
	io.WriteString(s.terminal, line+"\n")
}
