// Package returns prints, finds and checks return blocks by a lifecycle's format.
package returns

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/machine/machine/effects/document"
	"github.com/machine/machine/effects/internal/fence"
	"github.com/machine/machine/spec"
	"github.com/machine/machine/spec/data"
)

// tokens estimates the size of a block's content, without its fence.
func tokens(body string) int { return (len(strings.TrimSpace(body)) + 3) / 4 }

// Print lays fields out by f, which may be nil. To meet the size limit it cuts
// the one field that f lets it cut, and no other.
func Print(f *spec.Format, fields json.RawMessage) (string, error) {
	if f == nil {
		return document.Format(fields)
	}
	o, err := data.Parse(fields)
	if err != nil {
		return "", err
	}
	rank := func(m data.Member) int { return slices.Index(append(slices.Clip(f.Order), m.Key), m.Key) }
	slices.SortStableFunc(o, func(a, b data.Member) int { return rank(a) - rank(b) })
	body, err := document.Format(o.JSON())
	for text := []rune(data.Text(o.Get(f.Shorten))); err == nil && f.MaxTokens > 0 && tokens(body) > f.MaxTokens && len(text) > 1; {
		text = text[:max(1, len(text)-(tokens(body)-f.MaxTokens))]
		body, err = document.Format(o.With(f.Shorten, data.String(strings.TrimSpace(string(text))+"…")).JSON())
	}
	if f.Fence == "" {
		return body, err
	}
	marks := "```"
	for strings.Contains(body, marks) {
		marks += "`"
	}
	return marks + f.Fence + "\n" + body + marks + "\n", err
}

// Find gives, by label, the last fenced block of a reply that may be a return, as [Check] takes it.
// A block counts even within another, as when a whole reply is quoted.
func Find(reply string) map[string]string {
	blocks, lines := map[string]string{}, slices.Collect(strings.Lines(reply))
	for i, line := range slices.Backward(lines) {
		if _, label := fence.Cut(strings.TrimSpace(line)); label == "" || blocks[label] != "" {
			continue
		}
		b, _ := fence.Read(lines[i:], fence.LevelWith(line))
		start, _, _ := strings.Cut(strings.TrimSpace(strings.Join(b.Body, "")), " ")
		if strings.Contains(start, ":") || strings.HasPrefix(start, "{") || strings.Contains(b.Label, "-") {
			blocks[b.Label] = strings.Join(lines[i:i+b.Span], "")
		}
	}
	return blocks
}

// Check reads a block, alone or within a reply, and returns its fields and
// estimated tokens. One that does not fit the format of sp gives a [spec.Errors].
func Check(sp *spec.Spec, reply []byte) (fields json.RawMessage, size int, err error) {
	text, err := document.Text(reply)
	body, label := document.Unfence(text)
	if err == nil && strings.HasPrefix(strings.TrimSpace(body), "{") {
		fields, err = document.Data([]byte(body))
	} else if err == nil {
		fields, err = document.Record(body)
	}
	if err != nil {
		return nil, 0, spec.Errors{{Message: "cannot read the return: " + err.Error()}}
	}
	var faults spec.Errors
	if err := sp.CheckReturn(fields); err != nil && (!errors.As(err, &faults) || sp.Format == nil) {
		return nil, 0, err
	}
	f, size := sp.Format, tokens(body)
	if label != "" && f.Fence != "" && label != f.Fence {
		faults = append(faults, spec.Error{Message: fmt.Sprintf("the block is labelled %q, not %q", label, f.Fence)})
	}
	if f.MaxTokens > 0 && size > f.MaxTokens {
		faults = append(faults, spec.Error{Message: fmt.Sprintf("the return has about %d tokens, and the limit is %d (one for every four bytes)", size, f.MaxTokens)})
	}
	if faults != nil {
		return nil, 0, faults
	}
	return fields, size, nil
}
