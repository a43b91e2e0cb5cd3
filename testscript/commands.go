package testscript

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	script "github.com/rogpeppe/go-internal/testscript"
)

type command = func(ts *script.TestScript, neg bool, args []string)

// commands is what scenarios have beyond the testscript language.
func (s *scenario) commands() map[string]command {
	return map[string]command{
		"append":       cmdAppend,
		"concurrently": s.cmdConcurrently,
		"exits":        s.cmdExits,
		"json":         cmdJSON,
		"operator":     s.cmdOperator,
		"replace":      cmdReplace,
		"scrub":        s.cmdScrub,
	}
}

// condition is what scenarios can ask beyond the testscript language.
func condition(text string) (bool, error) {
	path, known := strings.CutPrefix(text, "exists:")
	if !known || !filepath.IsAbs(path) {
		return false, fmt.Errorf("unknown condition %q", text)
	}
	_, absent := os.Stat(path)
	return absent == nil, nil
}

// parseFlags returns the arguments that follow the flags, of which there must be some.
func parseFlags(ts *script.TestScript, flags *flag.FlagSet, usage string, args []string) []string {
	flags.SetOutput(io.Discard)
	if flags.Parse(args) != nil || flags.NArg() == 0 {
		ts.Fatalf("usage: %s", usage)
	}
	return flags.Args()
}

func (s *scenario) cmdExits(ts *script.TestScript, neg bool, args []string) {
	const usage = "usage: exits STATUS [operator] PROGRAM [ARG...]"
	if neg || len(args) < 2 {
		ts.Fatalf(usage)
	}
	want, err := strconv.Atoi(args[0])
	if err != nil {
		ts.Fatalf(usage)
	}
	if args[1] == "operator" {
		err = s.operate(ts, args[2:])
	} else {
		err = ts.Exec(args[1], args[2:]...)
	}
	if got := exitStatus(ts, err); got != want {
		ts.Fatalf("exit status %d, want %d", got, want)
	}
}

// exitStatus fails the scenario if the program did not run to an exit.
func exitStatus(ts *script.TestScript, err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return exit.ExitCode()
	}
	ts.Check(err)
	return 0
}

func cmdAppend(ts *script.TestScript, neg bool, args []string) {
	if neg || len(args) < 2 {
		ts.Fatalf("usage: append FILE LINE...")
	}
	path := ts.MkAbs(args[0])
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o777))
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	ts.Check(err)
	_, err = f.WriteString(strings.Join(args[1:], "\n") + "\n")
	ts.Check(errors.Join(err, f.Close()))
}

func cmdReplace(ts *script.TestScript, neg bool, args []string) {
	if neg || len(args) != 3 {
		ts.Fatalf("usage: replace FILE OLD NEW")
	}
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s does not hold %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, args[1], args[2])), 0o666))
}

func (s *scenario) cmdScrub(ts *script.TestScript, neg bool, args []string) {
	if neg || len(args) > 0 {
		ts.Fatalf("usage: scrub")
	}
	io.WriteString(ts.Stdout(), strings.ReplaceAll(ts.ReadFile("stdout"), s.work, "$WORK"))
	io.WriteString(ts.Stderr(), strings.ReplaceAll(ts.ReadFile("stderr"), s.work, "$WORK"))
}
