package testscript

import (
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/creack/pty"
	script "github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/sys/unix"
)

// leaveTerminal detaches this process, and so its children, from its controlling terminal.
// It stays in the foreground group, so output and Ctrl-C still work.
func leaveTerminal() {
	tty, err := os.Open("/dev/tty")
	if err != nil {
		return
	}
	defer tty.Close()
	if sid, _ := unix.Getsid(0); sid == os.Getpid() {
		// A session leader that leaves is sent a hangup.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	unix.IoctlSetInt(int(tty.Fd()), unix.TIOCNOTTY, 0)
}

// launcher returns a maker of commands that run with the script's variables, folder and pending stdin.
// The testscript package lends those only to its own exec, so a shell saves them.
func (s *scenario) launcher(ctx context.Context, ts *script.TestScript) func(args ...string) *exec.Cmd {
	vars, stdin := s.path(".tmp/launch.env"), s.path(".tmp/launch.stdin")
	ts.Check(ts.Exec("/bin/sh", "-c", `export -p >"$1" && command -p cat >"$2"`, "sh", vars, stdin))
	input := ts.ReadFile(stdin)
	return func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(ctx, "/bin/sh", append([]string{"-c", `. "$0" && exec "$@"`, vars}, args...)...)
		cmd.Dir, cmd.Env = ts.MkAbs("."), []string{}
		if input != "" {
			cmd.Stdin = strings.NewReader(input)
		}
		cmd.WaitDelay = 5 * time.Second
		return cmd
	}
}

func (s *scenario) cmdOperator(ts *script.TestScript, neg bool, args []string) {
	if neg {
		ts.Fatalf("name the status that is expected: exits STATUS operator ...")
	}
	if status := exitStatus(ts, s.operate(ts, args)); status != 0 {
		ts.Fatalf("exit status %d, want 0", status)
	}
}

// operate runs a program on a terminal of its own, at which an answer is typed.
func (s *scenario) operate(ts *script.TestScript, args []string) error {
	var flags flag.FlagSet
	var answers string
	flags.Func("answer", "", func(text string) error {
		answers += text + "\n"
		return nil
	})
	args = parseFlags(ts, &flags, "operator [-answer TEXT]... PROGRAM [ARG...]", args)
	answers = cmp.Or(answers, "yes\n")

	ctx, cancel := context.WithDeadline(context.Background(), s.deadline)
	defer cancel()
	cmd := s.launcher(ctx, ts)(args...)
	keyboard, tty, err := pty.Open()
	ts.Check(err)
	defer keyboard.Close()
	if cmd.Stdin == nil {
		cmd.Stdin = tty
	}
	cmd.Stdout, cmd.Stderr = ts.Stdout(), ts.Stderr()
	cmd.ExtraFiles = []*os.File{tty}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: 3}

	// The end of input follows, so that a further question fails instead of waiting.
	_, err = keyboard.WriteString(answers + "\x04")
	shown := make(chan []byte, 1)
	go func() {
		all, _ := io.ReadAll(keyboard) // ends in EIO on Linux
		shown <- all
	}()
	if err == nil {
		err = cmd.Run()
	}
	tty.Close()
	select {
	case all := <-shown:
		text := strings.NewReplacer("\r\n", "\n", "^D\b\b", "").Replace(string(all))
		text = strings.Replace(text, answers, "", 1) // the echo
		ts.Logf("[terminal]\n%s", text)
		ts.Check(os.WriteFile(s.path("terminal"), []byte(text), 0o666))
	case <-ctx.Done():
		ts.Fatalf("timed out with the terminal still in use")
	}
	return err
}

func (s *scenario) cmdConcurrently(ts *script.TestScript, neg bool, args []string) {
	const usage = "concurrently [-n COPIES] [-ok COUNT] 'SHELL LINE'..."
	var flags flag.FlagSet
	copies, want := flags.Int("n", 1, ""), flags.Int("ok", -1, "")
	lines := parseFlags(ts, &flags, usage, args)
	if neg || *copies < 1 {
		ts.Fatalf("usage: %s", usage)
	}
	ctx, cancel := context.WithDeadline(context.Background(), s.deadline)
	defer cancel()
	launch := s.launcher(ctx, ts)

	n := *copies * len(lines)
	report := struct {
		Exits  map[int]int `json:"exits"`
		Stdout []string    `json:"stdout"`
		Stderr []string    `json:"stderr"`
	}{map[int]int{}, make([]string, n), make([]string, n)}
	errs := make([]error, n)
	var wg sync.WaitGroup
	for i := range n {
		cmd := launch("env", "N="+strconv.Itoa(i+1), "sh", "-c", lines[i / *copies])
		wg.Go(func() {
			var stdout, stderr strings.Builder
			cmd.Stdout, cmd.Stderr = &stdout, &stderr
			errs[i] = cmd.Run()
			report.Stdout[i], report.Stderr[i] = stdout.String(), stderr.String()
		})
	}
	wg.Wait()
	for _, err := range errs {
		report.Exits[exitStatus(ts, err)]++
	}
	enc := json.NewEncoder(ts.Stdout())
	enc.SetEscapeHTML(false)
	enc.SetIndent("", " ")
	ts.Check(enc.Encode(report))
	if *want < 0 {
		*want = n
	}
	if report.Exits[0] != *want {
		ts.Fatalf("%d of %d succeeded, want %d", report.Exits[0], n, *want)
	}
}
