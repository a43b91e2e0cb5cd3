package data

import (
	"reflect"
	"testing"
)

func TestLookup(t *testing.T) {
	for object, want := range map[string]string{
		`{"a": {"k": 1}, "k": [2]}`: `[2]`,
		`{"\u006b": null}`:          `null`,
		`{"k": "x", "rest": oops`:   `"x"`,
		`{"a": {"k": 1}}`:           ``,
		`{"k": tr`:                  ``,
		`["k", 1]`:                  ``,
		``:                          ``,
	} {
		if got := Lookup([]byte(object), "k"); string(got) != want || want == "" && got != nil {
			t.Errorf("%s: got %q, want %q", object, got, want)
		}
	}
}

func TestParseGivesWhatPrecedesAFault(t *testing.T) {
	got, err := Parse([]byte(`{"b": 1, "a": tr`))
	if want := (Object{{"b", []byte("1")}, {"a", []byte("tr")}}); err == nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}
