package eval

import (
	"encoding/json"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/parser"

	"github.com/machine/machine/spec/internal/cuex"
	"github.com/machine/machine/spec/internal/program"
	"github.com/machine/machine/spec/internal/shape"
)

// An InputDoc is what a spec says about one key that start takes.
type InputDoc struct {
	Key     string // empty for input as a whole
	Comment string
	Choices []string // if it is one of a few strings
}

// DescribeInput reads the comments and choices of input and its top-level fields.
func (s *Spec) DescribeInput() ([]InputDoc, error) { return describeInput(s, struct{}{}) }

// Schema describes the data at a path, such as an event's, as JSON Schema. No path means what start takes.
func (s *Spec) Schema(path []string, f Facts) (json.RawMessage, error) {
	return schema(s, payload{Path: path, Facts: f})
}

var (
	schema        = define("schema", (*Spec).schema)
	describeInput = define("input", (*Spec).describeInput)
	handedOn      = define("handed on", (*Spec).handedOn)
)

func (s *Spec) schema(p payload) (json.RawMessage, error) {
	if p.Path == nil {
		input, err := s.commentedInput()
		return shape.Of(input).Schema(), err
	}
	pick := s.pickWith
	if slices.Contains(p.Path, "gate") { // a person fills it in, from a form
		pick = s.pickCommented
	}
	values, err := pick(s.facts(p.Facts), p.Path)
	if err != nil {
		return nil, err
	}
	return shape.Of(values[0]).Schema(), nil
}

// pickCommented reads the whole source, with its comments.
func (s *Spec) pickCommented(facts []program.Fact, paths ...[]string) ([]cue.Value, error) {
	prog, err := program.Parse(program.NewSession(), s.Source, parser.ParseComments)
	if err != nil {
		return nil, err
	}
	return prog.Pick(facts, paths...)
}

func (s *Spec) commentedInput() (cue.Value, error) {
	values, err := s.pickCommented([]program.Fact{s.supply("settings", s.Settings)}, nil)
	if err != nil {
		return cue.Value{}, err
	}
	return cuex.Child(values[0], "$input"), nil
}

func (s *Spec) describeInput(struct{}) ([]InputDoc, error) {
	input, err := s.commentedInput()
	if err != nil {
		return nil, err
	}
	var docs []InputDoc
	if text := comment(input); text != "" {
		docs = append(docs, InputDoc{Comment: text})
	}
	for it, err := input.Fields(cue.Optional(true)); err == nil && it.Next(); {
		docs = append(docs, InputDoc{it.Selector().Unquoted(), comment(it.Value()), shape.Choices(it.Value())})
	}
	return docs, nil
}

func comment(v cue.Value) (text string) {
	for _, group := range v.Doc() {
		text += group.Text()
	}
	return strings.TrimSpace(text)
}

// HandedOn lists the settings with which s starts runs of a lifecycle, whatever its own run's data.
// A start whose lifecycle or settings depend on that data is left out.
func (s *Spec) HandedOn(lifecycle string) ([]json.RawMessage, error) { return handedOn(s, lifecycle) }

func (s *Spec) handedOn(lifecycle string) ([]json.RawMessage, error) {
	var list []json.RawMessage
	for _, b := range s.Blocks() {
		for _, e := range b.Do {
			if e.Effect != "run.start" {
				continue
			}
			with, err := s.pickWith([]program.Fact{s.supply("settings", s.Settings)}, extend(b.Path, "do", e.Name, "with"))
			if err != nil {
				return nil, err
			}
			if name, _ := cuex.Child(with[0], "lifecycle").String(); name != lifecycle {
				continue
			}
			if settings, err := cuex.Child(with[0], "settings").MarshalJSON(); err == nil {
				list = append(list, settings)
			}
		}
	}
	return list, nil
}
