package spec

import (
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/parser"
)

// An InputDoc is what a spec says about one key that start takes.
type InputDoc struct {
	Key     string // empty for input as a whole
	Comment string
	Choices []string // if it is one of a few strings
}

// DescribeInput reads the comments and choices of input and its top-level fields.
func (s *Spec) DescribeInput() ([]InputDoc, error) {
	prog, err := parseProgram(newEvaluator(), s.Source, parser.ParseComments)
	if err != nil {
		return nil, err
	}
	values, err := prog.pick([]fact{{path: []string{"settings"}, json: s.Settings}}, nil)
	if err != nil {
		return nil, err
	}
	var docs []InputDoc
	input := child(values[0], "$input")
	if text := comment(input); text != "" {
		docs = append(docs, InputDoc{Comment: text})
	}
	for it, err := input.Fields(cue.Optional(true)); err == nil && it.Next(); {
		docs = append(docs, InputDoc{it.Selector().Unquoted(), comment(it.Value()), stringChoices(it.Value())})
	}
	return docs, nil
}

func comment(v cue.Value) (text string) {
	for _, group := range v.Doc() {
		text += group.Text()
	}
	return strings.TrimSpace(text)
}

func stringChoices(v cue.Value) (texts []string) {
	op, choices := v.Eval().Expr()
	for _, choice := range choices {
		text, err := choice.String()
		if op != cue.OrOp || err != nil {
			return nil
		}
		texts = append(texts, text)
	}
	return texts
}
