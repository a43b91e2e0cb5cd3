// Package document reads and writes the text that people and agents exchange with a run:
// fenced blocks, `key: value` records, JSON and YAML.
package document

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/machine/machine/effects/internal/record"
)

// Text decodes UTF-8, or UTF-16 with a byte order mark, and gives every line end as \n.
func Text(b []byte) (string, error) {
	b, _, err := transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), b)
	if err != nil {
		return "", errors.New("the text is not UTF-8 or UTF-16; save it as UTF-8")
	}
	return unixLines(b), nil
}

// Legible is Text for searching: it replaces what cannot be decoded, so that ASCII is found in any encoding.
func Legible(b []byte) string {
	b, _, _ = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), b) // these decoders never fail
	return unixLines(b)
}

// unixLines also takes CR CR LF, which Windows makes of a CRLF that is written as text.
func unixLines(b []byte) string {
	return strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(string(b))
}

// Record reads one `key: value` record as a JSON object in the same order, with every scalar a string.
// Values may be indented maps, lists or `|` blocks, and may end in a `# comment`.
// A repeated key is an error.
func Record(text string) (json.RawMessage, error) {
	obj, err := record.Parse(text)
	if err != nil {
		return nil, err
	}
	return obj.MarshalJSON()
}

// Format writes a JSON object as lines that Record reads back the same,
// except that numbers and booleans return as strings and nulls are left out.
func Format(obj json.RawMessage) (string, error) {
	v, err := record.FromJSON(obj)
	if err != nil {
		return "", err
	}
	fields, ok := v.(record.Object)
	if !ok {
		return "", errors.New("a record must be an object")
	}
	return record.Format(fields), nil
}

// Data reads JSON, YAML or a fenced block of either, and returns it as JSON.
// YAML scalars other than null become strings exactly as typed, for the caller to type by schema.
// A block with a label of its own, such as "my-dispatch", may also be a record that is not valid YAML.
func Data(b []byte) (json.RawMessage, error) {
	text, err := Text(b)
	if err != nil {
		return nil, err
	}
	if n := len(records(fences(text))); n > 1 {
		return nil, fmt.Errorf("the text holds %d fenced blocks of data; keep one", n)
	}
	body, info := Unfence(text)
	if strings.TrimSpace(body) == "" {
		return nil, errors.New("the text is empty")
	}
	var v record.Value
	if json.Valid([]byte(body)) {
		v, err = record.FromJSON([]byte(body))
	} else {
		v, err = record.FromYAML(body)
	}
	if err != nil {
		if !slices.Contains([]string{"", "json", "yaml", "yml"}, strings.ToLower(info)) {
			return Record(body)
		}
		return nil, err
	}
	return json.Marshal(v)
}
