package spec

import (
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/parser"
)

// An InputDoc is what a spec says about one key that start takes.
type InputDoc struct {
	Key     string
	Comment string
	Choices []string // if it is one of a few strings
}

// DescribeInput reads the comments and choices of the top-level fields of input.
func (s *Spec) DescribeInput() ([]InputDoc, error) {
	prog, err := parseProgram(newEvaluator(), s.Source, parser.ParseComments)
	if err != nil {
		return nil, err
	}
	values, err := prog.pick([]fact{{path: []string{"settings"}, json: s.Settings}}, []string{"$input"})
	if err != nil {
		return nil, err
	}
	var docs []InputDoc
	for it, err := values[0].Fields(cue.Optional(true)); err == nil && it.Next(); {
		doc := InputDoc{Key: it.Selector().Unquoted(), Choices: stringChoices(it.Value())}
		for _, comment := range it.Value().Doc() {
			doc.Comment = strings.TrimSpace(doc.Comment + " " + comment.Text())
		}
		docs = append(docs, doc)
	}
	return docs, nil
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
