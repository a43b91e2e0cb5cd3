package files

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"unicode/utf8"

	"github.com/machine/machine/effects/document"
	"github.com/machine/machine/effects/internal/atomicfile"
	"github.com/machine/machine/effects/internal/intent"
	"github.com/machine/machine/machine"
)

type writeOut struct {
	Path string `json:"path"`
}

func fileWrite(_ context.Context, req machine.Request, with content) (writeOut, error) {
	out := writeOut{Path: req.Path(with.Path)}
	data, err := with.render()
	if err == nil {
		err = intent.Change(req).Replace(out.Path, data)
	}
	if err != nil {
		return out, fmt.Errorf("write %s: %w", with.Path, err)
	}
	return out, nil
}

func fileAppend(_ context.Context, req machine.Request, with content) (writeOut, error) {
	out := writeOut{Path: req.Path(with.Path)}
	data, err := with.render()
	if err == nil {
		err = intent.Change(req).Append(out.Path, data, func(old []byte) []byte {
			if !utf8.Valid(old) {
				// UTF-8 added to UTF-16 would spoil both.
				if text, err := document.Text(old); err == nil {
					old = []byte(text)
				}
			}
			old = endLine(old)
			block := with.Heading != "" || with.Fields != nil || len(with.Sections) > 0
			if block && len(old) > 0 && !bytes.HasSuffix(old, []byte("\n\n")) {
				old = append(old, '\n')
			}
			return append(old, data...)
		})
	}
	if err != nil {
		return out, fmt.Errorf("append to %s: %w", with.Path, err)
	}
	return out, nil
}

type createOut struct {
	Path    string `json:"path"`
	Created bool   `json:"created"`
	Same    bool   `json:"same"`
}

func fileCreate(_ context.Context, req machine.Request, with content) (createOut, error) {
	out := createOut{Path: req.Path(with.Path)}
	data, err := with.render()
	if err == nil {
		out.Created, err = intent.Change(req).Create(out.Path, data)
	}
	if err != nil {
		return out, fmt.Errorf("create %s: %w", with.Path, err)
	}
	out.Same = out.Created || ReadText(req, out.Path).Hash == fmt.Sprintf("%x", sha256.Sum256(data))
	return out, nil
}

type moveWith struct {
	From string `json:"from"`
	To   string `json:"to"`
}

type moveOut struct {
	Moved  bool   `json:"moved"`
	Reason string `json:"reason"`
}

func fileMove(_ context.Context, req machine.Request, with moveWith) (moveOut, error) {
	switch err := intent.Change(req).Move(req.Path(with.From), req.Path(with.To)); {
	case errors.Is(err, fs.ErrExist):
		return moveOut{Reason: "exists"}, nil
	case errors.Is(err, fs.ErrNotExist):
		return moveOut{Reason: "missing"}, nil
	case err != nil:
		return moveOut{}, fmt.Errorf("move %s to %s: %w", with.From, with.To, err)
	}
	return moveOut{Moved: true}, nil
}

type removeWith struct {
	Paths []string `json:"paths"`
}

func fileRemove(_ context.Context, req machine.Request, with removeWith) (struct{}, error) {
	for _, name := range with.Paths {
		if err := atomicfile.Remove(req.Path(name)); err != nil {
			return struct{}{}, err
		}
	}
	return struct{}{}, nil
}
