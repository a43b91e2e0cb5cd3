package data

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Canonical sorts the keys of a JSON value, and spells its strings and white space in one way.
// Numbers stay as they are written, and so does input that is not JSON.
func Canonical(raw json.RawMessage) json.RawMessage {
	value, ok := decode(raw)
	if !ok {
		return raw
	}
	sorted, _ := json.Marshal(value) // it came from JSON
	return sorted
}

// Equal reports whether a and b are the same value, however they are spelt. Numbers are compared exactly.
// Input that is empty or not JSON equals only itself.
func Equal(a, b json.RawMessage) bool {
	if bytes.Equal(a, b) {
		return true
	}
	x, okA := decode(a)
	y, okB := decode(b)
	return okA && okB && same(x, y)
}

func decode(raw json.RawMessage) (value any, ok bool) {
	dec := json.NewDecoder(bytes.NewReader(raw))
	dec.UseNumber()
	ok = dec.Decode(&value) == nil && len(bytes.TrimSpace(raw[dec.InputOffset():])) == 0
	return value, ok
}

func same(a, b any) bool {
	switch a := a.(type) {
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, b, same)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, same)
	case json.Number:
		b, ok := b.(json.Number)
		return ok && scientific(a) == scientific(b)
	}
	return a == b
}

// scientific gives a number as its significant digits and a power of ten. Working out 1e999999999 would fill the memory.
func scientific(n json.Number) string {
	mantissa, exponent, scaled := strings.Cut(strings.ToLower(string(n)), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := strings.TrimLeft(whole+fraction, "-0")
	if digits == "" {
		return "0"
	}
	power, err := strconv.ParseInt(exponent, 10, 32)
	if scaled && err != nil {
		return string(n)
	}
	significant := strings.TrimRight(digits, "0")
	power += int64(len(digits) - len(significant) - len(fraction))
	if n[0] == '-' {
		significant = "-" + significant
	}
	return significant + "e" + strconv.FormatInt(power, 10)
}
