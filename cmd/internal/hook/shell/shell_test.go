package shell

import (
	"slices"
	"strings"
	"testing"
)

func getenv(name string) string {
	return map[string]string{"HOME": "/home/u", "TMPDIR": "/scratch", "OTHER": "/other"}[name]
}

func TestPatterns(t *testing.T) {
	const push = "git push -f|--force*|+* !-n"
	for line, want := range map[string]bool{
		`git push -f`: true,
		`/usr/bin/git -C x -c a=b push -uf origin`:      true,
		`git push origin +main`:                         true,
		`g\it "push" '--force'-with-lease`:              true,
		`make && (cd x; git push -f) | tee log`:         true,
		`echo "$(git push -f)"`:                         true,
		"echo `git push -f`":                            true,
		`if true; then A=1 git push -f; fi`:             true,
		`sudo -u ci env -u A B=1 timeout 5 git push -f`: true,
		`bash -lc "cd $x && git push -f"`:               true,
		"sh <<EOF\ngit push -f\nEOF":                    true,
		`eval git push -f`:                              true,
		`ls | xargs -I {} git push -f {}`:               true,
		`find . -exec git push -f \;`:                   true,
		`export how=-f; git push $how`:                  true,
		"git push -f\n)":                                true,

		`git push`:                          false,
		`git push -fn`:                      false,
		`git push --follow-tags`:            false,
		`git push origin fix-f`:             false,
		`git stash push -f`:                 false,
		`git -C x commit -m push -f`:        false,
		`git commit -m "git push -f"`:       false,
		`echo git push -f`:                  false,
		`true # git push -f`:                false,
		"cat <<EOF\ngit push -f\nEOF":       false,
		"sh log.sh <<EOF\ngit push -f\nEOF": false,
		`git push; rm -f x`:                 false,
		`x='eval $x'; eval $x`:              false,
		`env`:                               false,
		``:                                  false,
	} {
		if got := slices.ContainsFunc(Commands(line, "/r", getenv), func(c Command) bool { return c.Is(push, nil) }); got != want {
			t.Errorf("%q: got %v, want %v", line, got, want)
		}
	}
}

func TestDeepNesting(t *testing.T) {
	if got := Commands("ls\necho "+strings.Repeat("$(", 200_000), "/r", getenv); len(got) != 1 || got[0].Name != "ls" {
		t.Errorf("got %d commands, want only ls", len(got))
	}
}

func TestPaths(t *testing.T) {
	for line, want := range map[string]string{
		`rm a`:                             "/r/a",
		`rm -- -a`:                         "/r/-a",
		`rm a\ b"\c\$"`:                    `/r/a b\c$`,
		`cd x && rm ../a`:                  "/r/x/../a",
		`(cd x); y=$(cd y); rm a`:          "/r/a",
		`sh -c 'cd x'; rm a`:               "/r/a",
		`cd "$1"; rm a`:                    Unknown + "/a",
		`cd x | cat <(cd y); rm a`:         "/r/a",
		`rm $OTHER`:                        Unknown,
		`rm ~/a`:                           "/home/u/a",
		`rm "${TMPDIR:-/tmp}/a"`:           "/scratch/a",
		`d=$(mktemp -d); rm "${d:?}"`:      "/scratch/tmp.XXXXXXXXXX",
		`d=$(mktemp -d -p .); rm "$d"`:     Unknown,
		`d=/a; for d in *; do rm $d; done`: Unknown,
	} {
		commands := Commands(line, "/r", getenv)
		if c := commands[len(commands)-1]; c.Path(c.Operands()[0]) != want {
			t.Errorf("%s: got %q, want %q", line, c.Path(c.Operands()[0]), want)
		}
	}
}

func FuzzCommands(f *testing.F) {
	for _, line := range []string{"env", "a=$(mktemp -d); cd ~/$a && sh -c 'rm -rf x' >y", "sh <<E\n$x\nE", "for a in b; do eval \"${a:?}\"; done"} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		for _, c := range Commands(line, "/r", getenv) {
			if c.Is("rm -r PATH", func(string) bool { return true }) && c.Name != "rm" {
				t.Errorf("%q fits the pattern of another program", c.Name)
			}
		}
	})
}
