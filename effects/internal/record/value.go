// Package record reads and writes `key: value` records, and holds them, JSON and YAML as ordered values.
package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// A Value is a string, json.Number, bool, nil, List or Object.
type Value any

// A List is a sequence of values.
type List []Value

// An Object is a map that keeps the order of its keys.
type Object []Field

// A Field is one key of an Object.
type Field struct {
	Key   string
	Value Value
}

// maxDepth is far above any real document, and keeps recursion cheap.
const maxDepth = 100

var errDeep = fmt.Errorf("values are nested more than %d deep", maxDepth)

// Has reports whether o holds key.
func (o Object) Has(key string) bool {
	return slices.ContainsFunc(o, func(f Field) bool { return f.Key == key })
}

// MarshalJSON writes the fields in order.
func (o Object) MarshalJSON() ([]byte, error) {
	out := []byte{'{'}
	for i, f := range o {
		value, err := json.Marshal(f.Value)
		if err != nil {
			return nil, err
		}
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(append(out, quote(f.Key)...), ':'), value...)
	}
	return append(out, '}'), nil
}

// FromJSON reads one JSON value. A repeated key is an error.
func FromJSON(data []byte) (Value, error) {
	if !json.Valid(data) {
		return nil, errors.New("the text is not JSON")
	}
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	return jsonValue(dec, 0)
}

func jsonValue(dec *json.Decoder, depth int) (Value, error) {
	if depth > maxDepth {
		return nil, errDeep
	}
	token, err := dec.Token()
	if err != nil {
		return nil, err
	}
	switch token {
	case json.Delim('['):
		list := List{}
		for dec.More() {
			v, err := jsonValue(dec, depth+1)
			if err != nil {
				return nil, err
			}
			list = append(list, v)
		}
		_, err = dec.Token()
		return list, err
	case json.Delim('{'):
		obj, seen := Object{}, map[string]bool{}
		for dec.More() {
			token, err := dec.Token()
			if err != nil {
				return nil, err
			}
			key := token.(string)
			if seen[key] {
				return nil, fmt.Errorf("key %q is repeated", key)
			}
			seen[key] = true
			v, err := jsonValue(dec, depth+1)
			if err != nil {
				return nil, err
			}
			obj = append(obj, Field{key, v})
		}
		_, err = dec.Token()
		return obj, err
	}
	return token, nil
}

// Merged reads JSON that is a struct, or a list of structs as one.
func Merged(raw json.RawMessage) (Object, error) {
	v, err := FromJSON(raw)
	if err != nil {
		return nil, err
	}
	parts, ok := v.(List)
	if !ok {
		parts = List{v}
	}
	var all Object
	for _, part := range parts {
		fields, ok := part.(Object)
		if !ok {
			return nil, errors.New("want a struct or a list of structs")
		}
		all = append(all, fields...)
	}
	return all, nil
}
