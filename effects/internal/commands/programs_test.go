package commands

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/machine/machine/effects/internal/effecttest"
)

func TestShellPrograms(t *testing.T) {
	g := effecttest.New(t, Handlers(), nil)
	for line, want := range map[string]string{
		`go test ./csv`: ``,
		`CI=1 timeout 5 env A=b ./t.sh && sh -e 'u v'`:    `t.sh,u v`,
		`(cd web && python3 -u run.py); . ./env.sh`:       `env.sh,web/run.py`,
		`./app | bash -o pipefail judge.sh "$(./gen)"`:    `judge.sh`,
		`sh -ec 'make -f ci.mk'; python3 -c 'import x'`:   `Makefile,ci.mk`,
		`/bin/sh ../up.sh; sh "$X"; python3 -m make`:      `Makefile`,
		`cd "$(git rev-parse --show-toplevel)" && ./t.sh`: `t.sh`,
		`X=a.sh; sh $X; cd web | sh <(./gen); ./t.sh`:     `t.sh`,
	} {
		with, _ := json.Marshal(programsArgs{[]string{line}, []string{"sh", "bash", "python*"}, []string{"env", "timeout"}, map[string][]string{"make": {"Makefile"}}})
		var out programsResult
		json.Unmarshal([]byte(g.Run("shell.programs", string(with))), &out)
		if got := strings.Join(out.Files, ","); got != want {
			t.Errorf("%s runs %q, want %q", line, got, want)
		}
	}
	g.Gives("shell.programs", `{"lines":["echo 'x"]}`, "is not a valid shell line")
}
