package checks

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

func TestCheckOutcomes(t *testing.T) {
	g := effecttest.NewRepo(t, Handlers())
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
		g.Once("check", `{"command":`+with+`}`, want)
	}
}

func TestCheckNamesWhatItChanged(t *testing.T) {
	g := effecttest.NewRepo(t, Handlers())
	g.Sh("echo new >new.txt")
	const with = `{"command":"cat new.txt; echo >out; echo >x.o; rm b.txt; mkdir many; cd many; touch $(seq 30)"`
	const want = `"created":["many/","out"],"modified":["b.txt"]`
	g.Once("check", with+`,"away":true}`, want, `"output":"new"`)
	g.Prints("git status --porcelain; git worktree list | wc -l | tr -d ' '", "?? new.txt\n1")
	g.Once("check", with+`}`, want)
}

func TestRetriedCheckTellsItsOutputFromLaterWork(t *testing.T) {
	g := effecttest.NewRepo(t, Handlers())
	const with = `{"command":"test -e out || echo >out"}`
	g.Once("check", with, `"created":["out"]`)
	g.Sh("touch -t 209901010000 work.txt")
	g.Req.Retry = true
	g.Once("check", with, `"created":["out"],"modified":["work.txt"]`)
}
