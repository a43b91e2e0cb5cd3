package shell

import (
	"slices"
	"strings"
	"testing"
)

func FuzzQuoting(f *testing.F) {
	f.Add(`cd ~/a && X=$(mktemp -d) env -u A sudo sh -c "rm -rf ${X:?}/\"b\"" >out 2>&1 <<<in`)
	f.Add("for f in *; do (cd $f; find . -exec xargs -n1 git push --force \\;); done\nbash <<-'E'\n\teval `ls`\nE")
	f.Add(`a=(1 2) b=; export c=$b$b; echo $((1+2)) ${a[0]} <(ls) $'\n' @(x|y)`)
	f.Fuzz(func(t *testing.T, line string) {
		for _, c := range Commands(line, "/", getenv) {
			c.Is("git push -f|--force* !-n PATH", func(operand string) bool { return c.Path(operand) != "" })
			c.After("push")
		}
		if strings.ContainsAny(line, "\x00\r") || strings.ToValidUTF8(line, "") != line {
			return
		}
		// Quoted text is one argument, and never a command.
		got := Commands("echo '"+strings.ReplaceAll(line, "'", `'\''`)+"'", "/", getenv)
		if len(got) != 1 || !slices.Equal(got[0].Args, []string{line}) {
			t.Fatalf("in quotes it reads as %q", got)
		}
	})
}
