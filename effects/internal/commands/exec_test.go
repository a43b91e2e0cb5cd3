package commands

import (
	"os"
	"testing"

	"github.com/machine/machine/effects/internal/effecttest"
	"github.com/machine/machine/effects/internal/proc"
)

func TestMain(m *testing.M) {
	proc.Init()
	os.Exit(m.Run())
}

func TestExec(t *testing.T) {
	g := effecttest.NewRepo(t, Handlers())
	g.Gives("exec", `{"argv":["sh","-c","cat; echo $MACHINE_RUN $X >&2; exit 3"],"stdin":"in","env":{"X":"y"}}`,
		`"exit":3,"stdout":"in","stderr":"r1 y\n"`)
	g.Gives("exec", `{"argv":["sh","-c","kill -9 $$"]}`, `"exit":137`)
	g.Gives("exec", `{"argv":["sleep","60"],"timeout":"20ms"}`, `"exit":124`, `"timed_out":true`)
	g.Gives("exec", `{"argv":["seq","200000"]}`, `"truncated":true`, `"stdout":"1\n2\n`, `\n200000\n"`)
	g.Once("exec", `{"argv":["no-such-program"]}`, "error: run no-such-program")
	g.Once("exec", `{"argv":["git status"]}`, "error: run git status: executable file not found in $PATH; give the program and each argument")
	g.Once("exec", `{"argv":["true"],"timeout":"5"}`, "is not a duration")
}

func TestExecDetach(t *testing.T) {
	g := effecttest.NewRepo(t, Handlers())
	g.Req.CallerVariables = []string{"WHO"}
	t.Setenv("WHO", "me")
	g.Gives("exec", `{"argv":["sh","-c","echo \"<$MACHINE_RUN$WHO>\"; kill -9 $$"],"detach":true}`, `"exit":137,"stdout":"\u003c\u003e\n"`)
	g.Gives("exec", `{"argv":["sleep","60"],"timeout":"20ms","detach":true}`, `"exit":124`, `"timed_out":true`)
	g.Once("exec", `{"argv":["no-such-program"],"detach":true}`, "error: run no-such-program")

	// Only a process that has outlived the effect can answer.
	g.Sh("mkfifo ask answer")
	g.Once("exec", `{"argv":["sh","-c","(cat ask >answer) &"],"detach":true}`, `"exit":0`)
	g.Once("exec", `{"argv":["sh","-c","echo alive >ask & cat answer"],"timeout":"1m"}`, `"stdout":"alive\n"`)
}
