//go:build linux

package live

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// patience only ends a test whose client hangs.
const patience = 2 * time.Minute

// A session is a shell line that runs a client.
type session struct {
	*world
	ended   chan struct{}
	exit    error
	log     string
	waiting []*request // of other conversations than the one that was asked for
}

// A conversation is the model's side of one agent or subagent.
type conversation struct {
	*session
	prompt string // by which its requests are known
	last   *request
}

// launch runs a line, as a person would in the project's folder.
func (w *world) launch(line string) *session {
	w.Logf("$ %s", line)
	log, err := os.CreateTemp(w.top, "client-*.log")
	w.check(err)
	defer log.Close()
	cmd := exec.Command("sh", "-c", line)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = w.repo, w.env, log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	w.check(cmd.Start())
	s := &session{world: w, ended: make(chan struct{}), log: log.Name()}
	go func() { s.exit = cmd.Wait(); close(s.ended) }()
	w.Cleanup(func() {
		syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		if <-s.ended; w.Failed() {
			w.Logf("the client printed:\n%s", s.printed())
		}
	})
	return s
}

func (s *session) printed() string {
	text, _ := os.ReadFile(s.log)
	return string(text)
}

// wait gives what the line printed, once it has ended well.
func (s *session) wait() string {
	s.Helper()
	if r := s.next(""); r != nil {
		s.Fatalf("the client goes on, with:\n%s", r.news())
	} else if s.exit != nil {
		s.Fatalf("the client ended with %v", s.exit)
	}
	return s.printed()
}

// next waits for a request of the conversation that began with a prompt. It gives nil if the line ends first.
func (s *session) next(prompt string) *request {
	s.Helper()
	for {
		if i := slices.IndexFunc(s.waiting, func(r *request) bool { return strings.Contains(r.opening(), prompt) }); i >= 0 {
			r := s.waiting[i]
			s.waiting = slices.Delete(s.waiting, i, i+1)
			return r
		}
		select {
		case r := <-s.model.requests:
			s.waiting = append(s.waiting, r)
		case <-s.ended:
			return nil
		case <-time.After(patience):
			s.Fatalf("the client hangs")
		}
	}
}

// join waits for the first request of a conversation.
func (s *session) join(prompt string) *conversation {
	s.Helper()
	c := &conversation{session: s, prompt: prompt}
	c.hear()
	return c
}

// answer makes a move, and does not wait for what comes of it.
func (c *conversation) answer(mv move) {
	c.Logf("> %s %.300s%.300s", mv.tool, mv.text, strings.TrimPrefix(encode(mv.args), "null"))
	c.last.answer <- mv
}

// hear gives what the next request carries back.
func (c *conversation) hear() string {
	c.Helper()
	if c.last = c.next(c.prompt); c.last == nil {
		c.Fatalf("the client has ended (%v)", c.exit)
	}
	if len(c.last.turns()) > 0 && c.last.news() != c.last.opening() {
		c.Logf("< %.3000s", c.last.news())
	}
	return c.last.news()
}

func (c *conversation) do(mv move) string {
	c.Helper()
	c.answer(mv)
	return c.hear()
}

// stop ends the conversation, which must be allowed to end.
func (c *conversation) stop() string {
	c.Helper()
	c.answer(move{text: "That is all."})
	return c.wait()
}

// has fails the test unless a text holds all the parts.
func (w *world) has(text string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			w.Fatalf("no %q in:\n%.4000s", part, text)
		}
	}
}
