// Package argv reads what the commands of both programs take: data, input files, and flags in any place.
package argv

import (
	"encoding/json"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/machine/machine/cmd/internal/app"
	"github.com/machine/machine/effects/document"
	"github.com/machine/machine/spec/data"
)

// MaxInput bounds the data of a command.
const MaxInput = 4 << 20

// A Payload is the data that a command takes. It stays text here; the spec's schema types it.
type Payload struct {
	Pairs []string `arg:"" optional:"" name:"key=value" sep:"none" help:"Data. A repeated key builds a list, and a dotted key a struct."`
	Data  string   `placeholder:"FILE" help:"Read data as JSON, YAML or a fenced block; - is stdin. A key=value wins over it."`
}

// Read gives nil if there is no data.
func (p Payload) Read(stdin io.Reader) (json.RawMessage, error) {
	var fields data.Object
	if p.Data != "" {
		text, err := ReadInput(p.Data, stdin)
		if err != nil {
			return nil, err
		}
		raw, err := document.Data(text)
		if err == nil {
			fields, err = data.Parse(raw)
		}
		if err != nil {
			return nil, app.Invalid("--data %s: %v", p.Data, err)
		}
	}
	var keys []string
	values := map[string][]json.RawMessage{}
	for _, pair := range p.Pairs {
		key, value, ok := strings.Cut(pair, "=")
		switch {
		case !ok || slices.Contains(strings.Split(key, "."), ""):
			return nil, app.Invalid("%q is not of the form key=value; quote a value that has spaces or *", pair)
		case !utf8.ValidString(pair):
			return nil, app.Invalid("the value of %q is not UTF-8 text", key)
		case values[key] == nil:
			keys = append(keys, key)
		}
		values[key] = append(values[key], data.String(value))
	}
	for _, key := range keys {
		if i := slices.IndexFunc(keys, func(k string) bool { return strings.HasPrefix(k, key+".") }); i >= 0 {
			return nil, app.Invalid("%s is given both whole and in part, as %s", key, keys[i])
		}
		value := values[key][0]
		if len(values[key]) > 1 {
			value = data.List(values[key])
		}
		var err error
		if fields, err = put(fields, strings.Split(key, "."), value); err != nil {
			return nil, app.Invalid("cannot set %s: in --data it is %v", key, err)
		}
	}
	if fields == nil {
		return nil, nil
	}
	return fields.JSON(), nil
}

func put(o data.Object, path []string, value json.RawMessage) (data.Object, error) {
	if len(path) > 1 {
		inner, err := data.Parse(o.Get(path[0]))
		if err == nil {
			inner, err = put(inner, path[1:], value)
		}
		if err != nil {
			return nil, err
		}
		value = inner.JSON()
	}
	return o.With(path[0], value), nil
}

// OpenInput opens a file that the command line names, or stdin for "-".
func OpenInput(name string, stdin io.Reader) (io.ReadCloser, error) {
	if name == "-" {
		return io.NopCloser(stdin), nil
	}
	f, err := os.Open(name)
	if err != nil {
		return nil, app.Invalid("%v", err)
	}
	return f, nil
}

// ReadInput reads all of what OpenInput opens, within the limit.
func ReadInput(name string, stdin io.Reader) ([]byte, error) {
	in, err := OpenInput(name, stdin)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	text, err := io.ReadAll(io.LimitReader(in, MaxInput+1))
	if err != nil {
		return nil, app.Invalid("%v", err)
	}
	if len(text) > MaxInput {
		return nil, app.Invalid("%s is larger than the limit of %d MiB", name, MaxInput>>20)
	}
	return text, nil
}
