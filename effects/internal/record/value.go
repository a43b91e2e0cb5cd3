// Package record reads and writes `key: value` records, and holds them, JSON and YAML as ordered values.
package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/machine/machine/spec/data"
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
	members := make(data.Object, len(o))
	for i, f := range o {
		value, err := json.Marshal(f.Value)
		if err != nil {
			return nil, err
		}
		members[i] = data.Member{Key: f.Key, Value: value}
	}
	return members.JSON(), nil
}

// FromJSON reads one JSON value. A repeated key is an error.
func FromJSON(raw []byte) (Value, error) {
	if !json.Valid(raw) {
		return nil, errors.New("the text is not JSON")
	}
	return jsonValue(bytes.TrimSpace(raw), 0)
}

// jsonValue is given valid JSON with no space around it, so reading cannot fail.
func jsonValue(raw json.RawMessage, depth int) (v Value, err error) {
	if depth > maxDepth {
		return nil, errDeep
	}
	switch raw[0] {
	case '[':
		var items []json.RawMessage
		json.Unmarshal(raw, &items)
		list := make(List, len(items))
		for i, item := range items {
			if list[i], err = jsonValue(item, depth+1); err != nil {
				return nil, err
			}
		}
		return list, nil
	case '{':
		members, _ := data.Parse(raw)
		obj, seen := make(Object, len(members)), map[string]bool{}
		for i, m := range members {
			if seen[m.Key] {
				return nil, fmt.Errorf("key %q is repeated", m.Key)
			}
			obj[i].Key, seen[m.Key] = m.Key, true
			if obj[i].Value, err = jsonValue(m.Value, depth+1); err != nil {
				return nil, err
			}
		}
		return obj, nil
	case '"', 't', 'f', 'n':
		err = json.Unmarshal(raw, &v)
		return v, err
	}
	return json.Number(raw), nil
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
