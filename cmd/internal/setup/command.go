package setup

import (
	"regexp"
	"strings"
	"sync"

	"github.com/machine/machine/cmd/internal/harness"
)

// A hookCommand is the shell line of one of our handlers. The zero value is someone else's.
type hookCommand struct {
	program string // which the user may have given its full path
	harness string
	require string
}

const missing = `{"systemMessage":"This project works with machine, which is not on PATH, so its hooks check nothing. Install it to take part."}`

// line lets a user who lacks the program go on, since some harnesses take its absence for a denial.
func (c hookCommand) line(kind harness.Kind) string {
	line := "command -v " + c.program + " >/dev/null || exit 0; "
	if kind == harness.Starting {
		line = "command -v " + c.program + " >/dev/null || exec echo " + Quote(missing) + "; "
	}
	if c.require != "" {
		line += harness.Require + "=" + Quote(c.require) + " "
	}
	return line + c.program + " hook " + c.harness
}

var commandPattern = sync.OnceValue(func() *regexp.Regexp {
	const guard = `(?:command -v \S+ >/dev/null \|\| (?:exit 0|exec echo '[^']*'); )?`
	const require = `(?:` + harness.Require + `='((?:[^']|'\\'')*)' )?`
	return regexp.MustCompile(`^\s*` + guard + require + `((?:\S*/)?machine)\s+hook\s+(\w+)\s*$`)
})

func parseCommand(line string) hookCommand {
	parts := commandPattern().FindStringSubmatch(line)
	if parts == nil {
		return hookCommand{}
	}
	return hookCommand{parts[2], parts[3], strings.ReplaceAll(parts[1], `'\''`, "'")}
}

// Quote makes a text one word of a shell line.
func Quote(text string) string {
	if text != "" && !strings.ContainsAny(text, " \t\n'\"`$&|;<>()*?[]{}\\#~!") {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
