package docs

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"github.com/machine/machine/effects/document"
	"github.com/machine/machine/effects/internal/fence"
	"github.com/machine/machine/effects/internal/files"
	"github.com/machine/machine/effects/internal/markdown"
	"github.com/machine/machine/effects/internal/record"
	"github.com/machine/machine/machine"
)

// source is where a document comes from.
type source struct {
	Path *string `json:"path"`
	Text *string `json:"text"`
}

// read hands the document to parse, whose error becomes the problem in the result.
func (s source) read(req machine.Request, parse func(text string) error) (files.Found, error) {
	var (
		file files.TextFile
		name = "text"
		err  error
	)
	switch {
	case (s.Path == nil) == (s.Text == nil):
		return file.Found, errors.New("give one of path and text")
	case s.Path != nil:
		name, file = *s.Path, files.ReadText(req, *s.Path)
	default:
		data := []byte(*s.Text)
		file.Found = files.Found{OK: true, Exists: true, Hash: fmt.Sprintf("%x", sha256.Sum256(data))}
		file.Text, err = document.Text(data)
	}
	if file.OK && err == nil {
		if strings.Contains(file.Text, "\x00") {
			err = errors.New("not text: it holds NUL bytes")
		} else {
			err = parse(file.Text)
		}
	}
	if err != nil {
		file.Fail(name, err)
	}
	return file.Found, nil
}

type markdownWith struct {
	source
	Sections []string `json:"sections"`
}

type markdownOut struct {
	files.Found
	Front    record.Object               `json:"front"`
	Title    string                      `json:"title"`
	Names    []string                    `json:"names"`
	Sections map[string]markdown.Section `json:"sections"`
}

func docMarkdown(_ context.Context, req machine.Request, with markdownWith) (markdownOut, error) {
	doc := new(markdown.Document)
	found, err := with.read(req, func(text string) error {
		parsed, err := markdown.Parse(text)
		if err == nil {
			doc = parsed
		}
		return err
	})
	out := markdownOut{found, doc.Front, doc.Title, doc.Names(), map[string]markdown.Section{}}
	if with.Sections == nil {
		with.Sections = out.Names
	}
	for _, name := range with.Sections {
		out.Sections[name] = doc.Section(name)
	}
	return out, err
}

type recordsOut struct {
	files.Found
	Blocks []record.Block          `json:"blocks"`
	Last   map[string]record.Value `json:"last"`
	All    map[string]record.List  `json:"all"`
}

func docRecords(_ context.Context, req machine.Request, with source) (out recordsOut, err error) {
	out = recordsOut{Blocks: []record.Block{}, Last: map[string]record.Value{}, All: map[string]record.List{}}
	out.Found, err = with.read(req, func(text string) error {
		blocks, err := record.Blocks(text)
		out.Blocks = append(out.Blocks, blocks...)
		return err
	})
	for _, b := range out.Blocks {
		for _, f := range b.Fields {
			out.Last[f.Key] = f.Value
			out.All[f.Key] = append(out.All[f.Key], f.Value)
		}
	}
	return out, err
}

type yamlOut struct {
	files.Found
	Value record.Object `json:"value"`
}

func docYAML(_ context.Context, req machine.Request, with source) (out yamlOut, err error) {
	out.Found, err = with.read(req, func(text string) (err error) {
		first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
		if marks, _ := fence.Cut(first); marks != "" {
			text, _ = document.Unfence(text)
		}
		out.Value, err = record.Mapping(text)
		return err
	})
	return out, err
}
