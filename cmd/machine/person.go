package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"
)

// confirm shows subject on the controlling terminal, and returns nil only if a
// person there types yes. The command is what they would run, such as "approve T1".
func (a *app) confirm(command, subject string) error {
	hint := askPerson(command)
	if err := refuseAgents(hint); err != nil {
		return err
	}
	tty, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err != nil {
		return refused(hint, "this needs a person, and there is no terminal")
	}
	defer tty.Close()
	fmt.Fprintf(tty, "%s\n\nType yes to %s: ", printable(subject), command)
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(tty).ReadString('\n') // no answer is not yes
		answer <- line
	}()
	select {
	case line := <-answer:
		if strings.EqualFold(strings.TrimSpace(line), "yes") {
			return nil
		}
	case <-a.ctx.Done():
		fmt.Fprintln(tty)
	}
	return refused("", "the answer was not yes, so nothing has changed")
}

func askPerson(command string) string {
	return "ask a person to run `machine " + command + "` in their own terminal"
}

func refuseAgents(hint string) error {
	for _, name := range append([]string{"MACHINE_RUN", "CLAUDE_CODE_CHILD_SESSION", "GEMINI_CLI"}, harnessVariables...) {
		if os.Getenv(name) != "" {
			return refused(hint, "this needs a person, and %s shows that an agent or a worker is asking", name)
		}
	}
	return nil
}
