package proc

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
	"unicode"
)

// A Progress shows a running command on one line of a terminal:
// its name, its age and the last line written to it.
type Progress struct {
	mu         sync.Mutex
	recent     []byte
	stop, done chan struct{}
}

// ShowProgress draws on terminal until Close. With a nil terminal it draws nothing.
func ShowProgress(terminal io.Writer, name string) *Progress {
	p := &Progress{stop: make(chan struct{}), done: make(chan struct{})}
	if terminal == nil {
		close(p.done)
		return p
	}
	go func() {
		defer close(p.done)
		start, ticker := time.Now(), time.NewTicker(250*time.Millisecond)
		defer ticker.Stop()
		for {
			select {
			case <-p.stop:
				fmt.Fprint(terminal, "\r\x1b[K")
				return
			case <-ticker.C:
				// Wrapping is off while we draw, so the line fits any width.
				fmt.Fprintf(terminal, "\r\x1b[K\x1b[?7l%.40s (%s)  %s\x1b[?7h",
					oneLine(name), time.Since(start).Truncate(time.Second), p.lastLine())
			}
		}
	}()
	return p
}

func (p *Progress) Write(b []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.recent = append(p.recent[:0], b[max(0, len(b)-512):]...)
	return len(b), nil
}

// Close clears the line.
func (p *Progress) Close() {
	close(p.stop)
	<-p.done
}

func (p *Progress) lastLine() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	text := bytes.TrimSpace(Plain(p.recent))
	return oneLine(string(text[bytes.LastIndexAny(text, "\r\n")+1:]))
}

func oneLine(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, s)
}
