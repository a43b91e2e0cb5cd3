package cuex

import (
	"bytes"
	"encoding/json"
	"testing"
	"unicode/utf8"

	"cuelang.org/go/cue/cuecontext"
	"cuelang.org/go/cue/parser"
)

func FuzzJSONExprAgreesWithTheParser(f *testing.F) {
	for _, seed := range []string{
		` {"b": [1, -2, 0.50, -1E+3, 1e2, -0], "a": {"": null, "_h": true, "#d": false}} `,
		`["\"\\\/\b\f\n\r\t\u00e9\ud83d\ude00", "\\(x)", "\\", "", "}]"]`,
		"{\"\ufeff\": \"\ufeff\"}",
		`{"k": 1, "\u006b": 2}`,
		`"\ud800"`,
		`123456789012345678901234567890`,
		`[[], {}, [{}]]`,
		`{"a": 1 + 1}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		if len(raw) == 0 || !utf8.Valid(raw) {
			return
		}
		expr, err := JSONExpr(raw)
		if (err == nil) != json.Valid(raw) {
			t.Fatalf("error: %v", err)
		}
		if err != nil {
			return
		}
		// The parser refuses a byte order mark even inside a string.
		parsed, err := parser.ParseExpr("", bytes.ReplaceAll(bytes.TrimSpace(raw), []byte("\ufeff"), []byte(`\ufeff`)))
		if err != nil {
			return
		}
		ctx := cuecontext.New()
		got, gotErr := ctx.BuildExpr(expr).MarshalJSON()
		want, wantErr := ctx.BuildExpr(parsed).MarshalJSON()
		if !bytes.Equal(got, want) || (gotErr == nil) != (wantErr == nil) {
			t.Fatalf("got %s, %v; want %s, %v", got, gotErr, want, wantErr)
		}
	})
}
