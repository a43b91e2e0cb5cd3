// Package data reads, compares and edits JSON without losing the order of its keys.
package data

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// An Object is a JSON object whose keys keep their order.
type Object []Member

// A Member is one key of an Object.
type Member struct {
	Key   string
	Value json.RawMessage
}

// Parse reads a JSON object. Empty input is an empty object.
// With an error it gives the members that it could read, of which the last may lack its value.
func Parse(raw json.RawMessage) (o Object, err error) {
	if len(raw) > 0 {
		err = read(raw, func(m Member) bool {
			o = append(o, m)
			return true
		})
	}
	return o, err
}

// Lookup returns the value of key, or nil if it is absent or object is not one. It reads no further than that value.
func Lookup(object json.RawMessage, key string) (value json.RawMessage) {
	read(object, func(m Member) bool {
		if m.Key == key {
			value = m.Value
		}
		return m.Key != key
	})
	return value
}

// read hands on the members of an object in order, for as long as more are wanted.
func read(object json.RawMessage, more func(Member) bool) error {
	dec := json.NewDecoder(bytes.NewReader(object))
	if tok, err := dec.Token(); err != nil || tok != json.Delim('{') {
		return errors.New("not a set of named values")
	}
	for dec.More() {
		key, err := dec.Token()
		if err != nil {
			return err
		}
		m := Member{Key: key.(string)}
		if err := dec.Decode(&m.Value); !more(m) || err != nil {
			return err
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
