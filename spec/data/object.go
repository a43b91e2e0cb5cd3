// Package data reads, compares and edits JSON without losing the order of its keys.
package data

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"
)

// An Object is a JSON object whose keys keep their order.
type Object []Member

// A Member is one key of an Object.
type Member struct {
	Key   string
	Value json.RawMessage
}

// Parse reads a JSON object. Empty input is an empty object.
// With an error it gives the members that it could make out, whose values may be broken.
func Parse(raw json.RawMessage) (o Object, err error) {
	if len(raw) == 0 {
		return nil, nil
	}
	object := gjson.ParseBytes(raw)
	if !object.IsObject() {
		return nil, errors.New("not a set of named values")
	}
	for key, value := range object.ForEach {
		o = append(o, Member{key.Str, json.RawMessage(value.Raw)})
	}
	if !json.Valid(raw) {
		err = json.Unmarshal(raw, new(json.RawMessage)) // to name the fault
	}
	return o, err
}

// Lookup returns the value of key, or nil if it is absent or object is not one. It reads no further than that value.
func Lookup(object json.RawMessage, key string) json.RawMessage {
	if parsed := gjson.ParseBytes(object); parsed.IsObject() {
		for k, v := range parsed.ForEach {
			if k.Str == key && json.Valid([]byte(v.Raw)) {
				return json.RawMessage(v.Raw)
			}
		}
	}
	return nil
}

// Get returns the value of key, or nil.
func (o Object) Get(key string) json.RawMessage {
	for _, m := range o {
		if m.Key == key {
			return m.Value
		}
	}
	return nil
}

// With returns a copy of o in which key has the given value.
func (o Object) With(key string, value json.RawMessage) Object {
	o = slices.Clone(o)
	for i := range o {
		if o[i].Key == key {
			o[i].Value = value
			return o
		}
	}
	return append(o, Member{key, value})
}

// JSON encodes o.
func (o Object) JSON() json.RawMessage {
	b := []byte{'{'}
	for i, m := range o {
		if i > 0 {
			b = append(b, ',')
		}
		b = append(append(append(b, String(m.Key)...), ':'), m.Value...)
	}
	return append(b, '}')
}

// String encodes s.
func String(s string) json.RawMessage {
	b, _ := json.Marshal(s) // a string always encodes
	return b
}

// List encodes items as an array.
func List(items []json.RawMessage) json.RawMessage {
	b := []byte{'['}
	for i, item := range items {
		if i > 0 {
			b = append(b, ',')
		}
		b = append(b, item...)
	}
	return append(b, ']')
}

// Text is the content of a JSON string, and any other value as it is written.
func Text(raw json.RawMessage) string {
	var s string
	if len(raw) > 0 && raw[0] == '"' && json.Unmarshal(raw, &s) == nil {
		return s
	}
	return string(raw)
}

// Set returns doc with value at path, whose elements are keys and indexes.
// The last may be a new key, or a list's length to append to it.
func Set(doc json.RawMessage, path []json.RawMessage, value json.RawMessage) (json.RawMessage, error) {
	if len(path) == 0 {
		return value, nil
	}
	if doc == nil {
		return nil, fmt.Errorf("nothing is there to hold %s", path[0])
	}
	if bytes.HasPrefix(path[0], []byte(`"`)) {
		o, err := Parse(doc)
		if err != nil {
			return nil, fmt.Errorf("key %s: %w", path[0], err)
		}
		key := Text(path[0])
		inner, err := Set(o.Get(key), path[1:], value)
		return o.With(key, inner).JSON(), err
	}
	index, err := strconv.Atoi(string(path[0]))
	if err != nil {
		return nil, fmt.Errorf("%s is neither a key nor an index", path[0])
	}
	var items []json.RawMessage
	if json.Unmarshal(doc, &items) != nil || items == nil {
		return nil, fmt.Errorf("index %d: not a list", index)
	}
	if index < 0 || index > len(items) {
		return nil, fmt.Errorf("index %d is outside a list of %d", index, len(items))
	}
	if index == len(items) {
		items = append(items, nil)
	}
	items[index], err = Set(items[index], path[1:], value)
	return List(items), err
}
