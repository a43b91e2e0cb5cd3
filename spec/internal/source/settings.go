package source

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/parser"

	"github.com/machine/machine/spec/data"
	"github.com/machine/machine/spec/internal/cuex"
)

// WithSettings adds to a built-in a policy file that holds those of the given settings
// which its own policy file does not name. Any other source is returned as it is.
func (s Source) WithSettings(settings json.RawMessage) (Source, error) {
	given, err := data.Parse(settings)
	if err != nil || len(s.Files) == 0 || !strings.HasPrefix(s.Files[0].Name, BuiltinPrefix) {
		return s, err
	}
	named := s.policySettings()
	given = slices.DeleteFunc(given, func(m data.Member) bool { return slices.Contains(named, m.Key) })
	var text bytes.Buffer
	json.HTMLEscape(&text, given.JSON()) // as the store does, so that the hash is the same either way
	inherited := File{Name: "(settings from the parent run)", Policy: true, Text: "settings: " + text.String() + "\n"}
	s.Files = append(slices.Clip(s.Files), inherited)
	return s, nil
}

// policySettings lists the settings that policy files name. Load reports a file that does not parse.
func (s Source) policySettings() (names []string) {
	for _, f := range s.Files {
		if !f.Policy {
			continue
		}
		file, err := parser.ParseFile(f.Name, f.Text)
		if err != nil {
			continue
		}
		for _, d := range file.Decls {
			top, ok := d.(*ast.Field)
			if !ok || cuex.LabelName(top) != "settings" {
				continue
			}
			ast.Walk(top.Value, func(n ast.Node) bool {
				field, isField := n.(*ast.Field)
				if isField {
					names = append(names, cuex.LabelName(field))
				}
				return !isField
			}, nil)
		}
	}
	return names
}
