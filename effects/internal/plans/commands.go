package plans

import (
	"slices"
	"strings"

	shell "mvdan.cc/sh/v3/syntax"
)

// commandsOf gives the checks that n itself states. Outside a section of checks, only test commands count.
func (w *Words) commandsOf(n *node, inChecks bool) []string {
	var found []string
	if n.kind == code {
		found = w.inCode(n)
	} else {
		found = w.inLine(n, inChecks)
	}
	return slices.DeleteFunc(found, func(command string) bool {
		return w.NoCheck.in(command) || !inChecks && !w.Test.in(command)
	})
}

func (w *Words) inLine(n *node, inChecks bool) (found []string) {
	text := n.raw
	if n.rest != "" {
		text = n.rest
	}
	spans := syntax().span.FindAllStringSubmatch(text, -1)
	for _, span := range spans {
		command := strings.TrimPrefix(strings.TrimSpace(span[1]), "$ ")
		alone := inChecks && strings.TrimSuffix(text, ".") == span[0] && strings.Contains(command, " ") && startsLow(command)
		if (alone || w.Program.in(command)) && len(statements(command)) == 1 {
			found = append(found, command)
		}
	}
	if len(spans) > 0 || !inChecks || n.kind != item && n.rest == "" {
		return found
	}
	if n.marker != "" {
		text = n.text
	}
	if w.isBareCommand(text) {
		return []string{strings.TrimPrefix(text, "$ ")}
	}
	return nil
}

// isBareCommand tells a command from a sentence where no markup does.
func (w *Words) isBareCommand(text string) bool {
	text = strings.TrimPrefix(text, "$ ")
	first, _, _ := strings.Cut(text, " ")
	if text == "" || !startsLow(text) && !strings.ContainsAny(first, "=/![(") {
		return false
	}
	return (w.Program.in(text) || strings.Contains(text, " --")) &&
		!w.Prose.in(syntax().quoted.ReplaceAllString(text, "")) && len(statements(text)) == 1
}

// inCode gives the commands of a block, each with the cd and export that come before it.
func (w *Words) inCode(n *node) (found []string) {
	language, _, _ := strings.Cut(n.raw, " ")
	isShell := slices.Contains([]string{"sh", "bash", "zsh", "shell"}, language)
	if !isShell && !slices.Contains([]string{"", "text", "console", "terminal"}, language) || len(n.body) == 0 || strings.HasPrefix(n.body[0], "#!") {
		return nil
	}
	lines := n.body
	if typed := prompted(lines); len(typed) > 0 {
		lines, isShell = typed, true
	}
	commands := statements(strings.Join(lines, "\n"))
	if commands == nil { // placeholders or output spoil only their own lines
		for _, line := range lines {
			commands = append(commands, statements(line)...)
		}
	}
	setUp := ""
	for _, command := range commands {
		if word, _, _ := strings.Cut(command, " "); slices.Contains([]string{"cd", "export", "source", "."}, word) && !strings.ContainsAny(command, "&;") {
			setUp += command + " && "
		} else if isShell || w.Program.in(command) {
			found = append(found, setUp+command)
		}
	}
	return found
}

// prompted gives the lines that follow a "$ ", and those that continue them.
func prompted(lines []string) (typed []string) {
	for _, line := range lines {
		if command, ok := strings.CutPrefix(line, "$ "); ok || len(typed) > 0 && strings.HasSuffix(typed[len(typed)-1], `\`) {
			typed = append(typed, command)
		}
	}
	return typed
}

// statements gives those of a script without their comments, or nil if it is not shell.
func statements(script string) (list []string) {
	file, err := shell.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return nil
	}
	for _, s := range file.Stmts {
		text := script[s.Pos().Offset():min(int(s.End().Offset()), len(script))]
		if strings.Contains(text, "\n") {
			var b strings.Builder
			shell.NewPrinter(shell.SingleLine(true)).Print(&b, s) // a Builder takes anything
			text = b.String()
		}
		list = append(list, strings.TrimSuffix(strings.TrimSpace(text), ";"))
	}
	return list
}
