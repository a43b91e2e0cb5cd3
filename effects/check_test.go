package effects

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"
)

func TestExec(t *testing.T) {
	g := newGitFolder(t)
	g.gives("exec", `{"argv":["sh","-c","cat; echo $MACHINE_RUN $X >&2; exit 3"],"stdin":"in","env":{"X":"y"}}`,
		`"exit":3,"stdout":"in","stderr":"r1 y\n"`)
	g.gives("exec", `{"argv":["sh","-c","kill -9 $$"]}`, `"exit":137`)
	g.gives("exec", `{"argv":["sleep","60"],"timeout":"20ms"}`, `"exit":124`, `"timed_out":true`)
	g.gives("exec", `{"argv":["seq","200000"]}`, `"truncated":true`, `"stdout":"1\n2\n`, `\n200000\n"`)
	g.once("exec", `{"argv":["no-such-program"]}`, "error: run no-such-program")
	g.once("exec", `{"argv":["true"],"timeout":"5"}`, "is not a duration")
}

func TestExecDetach(t *testing.T) {
	g := newGitFolder(t)
	g.req.CallerVariables = []string{"WHO"}
	t.Setenv("WHO", "me")
	g.gives("exec", `{"argv":["sh","-c","echo \"<$MACHINE_RUN$WHO>\"; kill -9 $$"],"detach":true}`, `"exit":137,"stdout":"\u003c\u003e\n"`)
	g.gives("exec", `{"argv":["sleep","60"],"timeout":"20ms","detach":true}`, `"exit":124`, `"timed_out":true`)
	g.once("exec", `{"argv":["no-such-program"],"detach":true}`, "error: run no-such-program")

	// Only a process that has outlived the effect can answer.
	g.sh("mkfifo ask answer")
	g.once("exec", `{"argv":["sh","-c","(cat ask >answer) &"],"detach":true}`, `"exit":0`)
	g.once("exec", `{"argv":["sh","-c","echo alive >ask & cat answer"],"timeout":"1m"}`, `"stdout":"alive\n"`)
}

// A holder is a line that starts a process which keeps the fifo "held" open for writing.
// Reading the fifo ends when no such process is left.
const holder = "sleep 600 >held & wait"

func TestShellEndsWhatItStarted(t *testing.T) {
	g := newGitFolder(t)
	g.sh("mkfifo held")
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() {
		_, _, err := Shell{Line: holder, Dir: g.req.Dir}.Run(ctx)
		done <- err
	}()
	awaitRelease(g, cancel)
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want a cancellation", err)
	}
}

func TestCommandsDieWithUs(t *testing.T) {
	if dir := os.Getenv("HOLD_IN"); dir != "" {
		line := holder
		if runtime.GOOS == "linux" {
			line = "setsid " + line
		}
		Shell{Line: line, Dir: dir}.Run(t.Context())
		return
	}
	g := newGitFolder(t)
	g.sh("mkfifo held")
	parent := exec.Command(os.Args[0], "-test.run=^TestCommandsDieWithUs$")
	parent.Env = append(os.Environ(), "HOLD_IN="+g.req.Dir)
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	awaitRelease(g, func() { parent.Process.Kill() })
	parent.Wait()
}

func awaitRelease(g gitFolder, stop func()) {
	held, err := os.Open(g.req.Path("held"))
	if err != nil {
		g.Fatal(err)
	}
	defer held.Close()
	stop()
	held.SetReadDeadline(time.Now().Add(time.Minute))
	if _, err := io.ReadAll(held); err != nil {
		g.Errorf("a process lives on: %v", err)
	}
}

func TestCheckOutcomes(t *testing.T) {
	g := newGitFolder(t)
	const names = `,"failures":["^FAIL (\\S+)"],"tolerate":["old"]`
	for with, want := range map[string]string{
		`"true"`:                              `"outcome":"passed","ok":true`,
		`"true","dir":"gone"`:                 `"outcome":"unrunnable","ok":false`,
		`"exit 2"`:                            `"outcome":"failed","ok":false`,
		`"./a.txt"`:                           `"outcome":"unrunnable"`,
		`"kill -9 $$"`:                        `"outcome":"signal"`,
		`"sleep 60","timeout":"20ms"`:         `"outcome":"timeout"`,
		`"true","away":true,"setup":"exit 1"`: `"outcome":"setup","ok":false`,
		`"echo FAIL old/sub; exit 1"` + names: `"outcome":"failed","ok":true`,
		`"echo FAIL old; echo FAIL older; exit 1"` + names: `"outcome":"failed","ok":false`,
		`"exit 1"` + names:                                        `"outcome":"failed","ok":false`,
		`"echo ab","expect":"abc"`:                                `"found":false`,
		`"seq 900000","expect":"\n456789\n"`:                      `"found":true`,
		`"printf 'a\\033[1mb\\r\\n'","expect":"ab\n"`:             `"found":true`,
		`"echo x two","patterns":{"a":["one|two$"],"b":["^two"]}`: `"matched":{"a":true,"b":false}`,
	} {
		g.once("check", `{"command":`+with+`}`, want)
	}
}

func TestCheckNamesWhatItChanged(t *testing.T) {
	g := newGitFolder(t)
	g.sh("echo new >new.txt")
	const with = `{"command":"cat new.txt; echo >out; echo >x.o; rm b.txt; mkdir many; cd many; touch $(seq 30)"`
	const want = `"created":["many/","out"],"modified":["b.txt"]`
	g.once("check", with+`,"away":true}`, want, `"output":"new"`)
	g.prints("git status --porcelain; git worktree list | wc -l | tr -d ' '", "?? new.txt\n1")
	g.once("check", with+`}`, want)
}

func TestRetriedCheckTellsItsOutputFromLaterWork(t *testing.T) {
	g := newGitFolder(t)
	const with = `{"command":"test -e out || echo >out"}`
	g.once("check", with, `"created":["out"]`)
	g.sh("touch -t 209901010000 work.txt")
	g.req.Retry = true
	g.once("check", with, `"created":["out"],"modified":["work.txt"]`)
}

func TestShellPrograms(t *testing.T) {
	g := newGitFolder(t)
	for line, want := range map[string]string{
		`go test ./csv`: ``,
		`CI=1 timeout 5 env A=b ./t.sh && sh -e 'u v'`:  `t.sh,u v`,
		`(cd web && python3 -u run.py); . ./env.sh`:     `env.sh,web/run.py`,
		`./app | bash -o pipefail judge.sh "$(./gen)"`:  `judge.sh`,
		`sh -ec 'make -f ci.mk'; python3 -c 'import x'`: `Makefile,ci.mk`,
		`/bin/sh ../up.sh; sh "$X"; python3 -m make`:    `Makefile`,
	} {
		with, _ := json.Marshal(programsArgs{[]string{line}, []string{"sh", "bash", "python*"}, []string{"env", "timeout"}, map[string][]string{"make": {"Makefile"}}})
		var out programsResult
		json.Unmarshal([]byte(g.run("shell.programs", string(with))), &out)
		if got := strings.Join(out.Files, ","); got != want {
			t.Errorf("%s runs %q, want %q", line, got, want)
		}
	}
	g.gives("shell.programs", `{"lines":["echo 'x"]}`, "is not a valid shell line")
}
