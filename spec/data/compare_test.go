package data

import "testing"

func TestCanonical(t *testing.T) {
	for raw, want := range map[string]string{
		` {"b": [{"z": 1, "y": "\u0061\/"}], "a": null} `: `{"a":null,"b":[{"y":"a/","z":1}]}`,
		`[12345678901234567890123, 1.50]`:                 `[12345678901234567890123,1.50]`,
		`{"cut": `:                                        `{"cut": `,
		`1 2`:                                             `1 2`,
		``:                                                ``,
	} {
		if got := Canonical([]byte(raw)); string(got) != want {
			t.Errorf("%s: got %s, want %s", raw, got, want)
		}
	}
}

func TestEqual(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{``, ``}: true,
		{`{"a": 1, "b": ["\u003c"]}`, `{"b":["<"],"a":1.0}`}:    true,
		{`[100, 0.05, -0, -2.50]`, `[1E+2, 5e-2, 0.0, -25e-1]`}: true,
		{`1e999999999`, `10e999999998`}:                         true,

		{``, `null`}:                             false,
		{`9007199254740993`, `9007199254740992`}: false,
		{`1`, `-1`}:                              false,
		{`1`, `10`}:                              false,
		{`1`, `"1"`}:                             false,
		{`1`, `1 2`}:                             false,
		{`1e99999999999`, `1e99999999998`}:       false,
		{`[1, 2]`, `[2, 1]`}:                     false,
		{`{"a": null}`, `{"b": null}`}:           false,
		{`{}`, `[]`}:                             false,
		{`null`, `{}`}:                           false,
	} {
		if a, b := []byte(pair[0]), []byte(pair[1]); Equal(a, b) != want || Equal(b, a) != want {
			t.Errorf("%s and %s: want %v", a, b, want)
		}
	}
}
