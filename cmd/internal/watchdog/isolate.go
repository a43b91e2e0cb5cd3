package watchdog

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"syscall"

	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

// An evaluator is this program, started again under this name. It reads a question
// on each line of its input, and writes an answer; or it says on stderr why it gave up.
const evaluatorName = "machine-evaluator"

// Init must be called early in main, or in TestMain, of a program that uses [Isolate].
// In an evaluator it does not return.
func Init() {
	if os.Args[0] != evaluatorName {
		return
	}
	Guard(func(err *machine.Error) {
		json.NewEncoder(os.Stderr).Encode(err)
		os.Exit(1)
	})
	for in := bufio.NewReader(os.Stdin); ; {
		question, err := in.ReadBytes('\n')
		if err != nil {
			os.Exit(0)
		}
		os.Stdout.Write(append(spec.Answer(question), '\n'))
	}
}

// Isolate has all evaluations made in other processes until stop is called. One that runs away
// then fails the call that asked for it, and this process goes on.
func Isolate() (stop func()) {
	p := &pool{}
	spec.Delegate(p.ask)
	return func() {
		spec.Delegate(nil)
		for e := p.take(); e != nil; e = p.take() {
			e.end()
		}
	}
}

// A pool holds the evaluators that are idle.
type pool struct {
	mu   sync.Mutex
	idle []*evaluator
}

func (p *pool) take() (e *evaluator) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if n := len(p.idle); n > 0 {
		e, p.idle = p.idle[n-1], p.idle[:n-1]
	}
	return e
}

func (p *pool) ask(question []byte) (answer []byte, err error) {
	e := p.take()
	if e == nil {
		if e, err = start(); err != nil {
			return nil, fmt.Errorf("start an evaluator: %w", err)
		}
	}
	e.in.Write(append(question, '\n')) // if it has died, the read says so
	if answer, err = e.out.ReadBytes('\n'); err != nil {
		return nil, e.end()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, e)
	return answer, nil
}

type evaluator struct {
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Reader
	stderr bytes.Buffer
}

func start() (*evaluator, error) {
	self, err := os.Executable()
	if runtime.GOOS == "linux" {
		self, err = "/proc/self/exe", nil // the same program, even after an upgrade has replaced its file
	}
	if err != nil {
		return nil, err
	}
	// In a group of its own, Ctrl-C leaves it to end with its input.
	e := &evaluator{cmd: &exec.Cmd{Path: self, Args: []string{evaluatorName}, SysProcAttr: &syscall.SysProcAttr{Setpgid: true}}}
	e.cmd.Stderr = &e.stderr
	if e.in, err = e.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	out, err := e.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	e.out = bufio.NewReader(out)
	return e, e.cmd.Start()
}

// end waits for the process, and gives the reason why it is gone.
func (e *evaluator) end() error {
	e.in.Close()
	e.cmd.Wait()
	var limit machine.Error
	if json.Unmarshal(e.stderr.Bytes(), &limit) == nil {
		return &limit
	}
	said, _, _ := strings.Cut(e.stderr.String(), "\n")
	return fmt.Errorf("the process that evaluates the spec has ended (%s) %s", e.cmd.ProcessState, said)
}
