package proc

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
	"unicode"
)

// tailSize is how much of a running command's output can be seen.
const tailSize = 32 << 10

// A Live is a running command, for another process to show.
type Live struct {
	Command string    `json:"command"`
	Started time.Time `json:"started"`
	Output  string    `json:"output"` // its end
}

// A Progress shows a running command, four times a second: on one line of a terminal, with its name,
// its age and the last line written to it; and in a file, as a [Live].
type Progress struct {
	mu         sync.Mutex
	recent     []byte
	stop, done chan struct{}
}

// ShowProgress goes on until Close. The terminal may be nil, and the file "".
func ShowProgress(terminal io.Writer, file, name string) *Progress {
	p := &Progress{stop: make(chan struct{}), done: make(chan struct{})}
	terminal = cmp.Or(terminal, io.Discard)
	go func() {
		defer close(p.done)
		start, ticker := time.Now(), time.NewTicker(250*time.Millisecond)
		defer ticker.Stop()
		var saved Live
		for {
			select {
			case <-p.stop:
				fmt.Fprint(terminal, "\r\x1b[K")
				if saved.Command != "" {
					os.Remove(file)
				}
				return
			case <-ticker.C:
				now := Live{name, start, p.tail()}
				// Wrapping is off while we draw, so the line fits any width.
				fmt.Fprintf(terminal, "\r\x1b[K\x1b[?7l%.40s (%s)  %.512s\x1b[?7h",
					oneLine(name), time.Since(start).Truncate(time.Second), lastLine(now.Output))
				if file != "" && now != saved {
					now.save(file)
					saved = now
				}
			}
		}
	}()
	return p
}

// save reports no error, since nothing rests on the file.
func (l Live) save(file string) {
	text, _ := json.Marshal(l)
	if os.MkdirAll(filepath.Dir(file), 0o777) == nil && os.WriteFile(file+".new", text, 0o666) == nil {
		os.Rename(file+".new", file)
	}
}

func (p *Progress) Write(b []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.recent = append(p.recent, b...); len(p.recent) > 2*tailSize {
		p.recent = append(p.recent[:0], p.recent[len(p.recent)-tailSize:]...)
	}
	return len(b), nil
}

// Close clears the line, and removes the file.
func (p *Progress) Close() {
	close(p.stop)
	<-p.done
}

func (p *Progress) tail() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return string(Plain(p.recent[max(0, len(p.recent)-tailSize):]))
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return oneLine(text[strings.LastIndexAny(text, "\r\n")+1:])
}

func oneLine(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, s)
}
