package cuex

import (
	"encoding/json"
	"fmt"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"
	"github.com/tidwall/gjson"
)

// ParseJSON takes empty input for an empty object.
func ParseJSON(raw json.RawMessage) (gjson.Result, error) {
	if len(raw) == 0 {
		return gjson.Parse("{}"), nil
	}
	if !json.Valid(raw) {
		return gjson.Result{}, fmt.Errorf("run data is not JSON: %.40q", raw)
	}
	return gjson.ParseBytes(raw), nil
}

// JSONExpr gives the CUE of a JSON text.
func JSONExpr(raw json.RawMessage) (ast.Expr, error) {
	value, err := ParseJSON(raw)
	return Expr(value), err
}

// Expr gives the CUE of a JSON value. Every step does this with all of
// a run's data, and CUE's own parser takes several times as long.
func Expr(v gjson.Result) ast.Expr {
	switch {
	case v.IsObject():
		return Struct(v, Expr)
	case v.IsArray():
		list := &ast.ListLit{}
		for _, item := range v.ForEach {
			list.Elts = append(list.Elts, Expr(item))
		}
		return list
	case v.Type == gjson.String:
		return ast.NewLit(token.STRING, v.Raw) // CUE has all of JSON's escapes
	case v.Type == gjson.Number:
		return number(v.Raw)
	case v.IsBool():
		return ast.NewBool(v.Bool())
	}
	return ast.NewNull()
}

// Struct gives a field for each member of an object.
func Struct(object gjson.Result, expr func(gjson.Result) ast.Expr) ast.Expr {
	lit := &ast.StructLit{}
	for key, value := range object.ForEach {
		lit.Elts = append(lit.Elts, &ast.Field{Label: ast.NewLit(token.STRING, key.Raw), Value: expr(value)})
	}
	return lit
}

func number(text string) ast.Expr {
	if magnitude, negative := strings.CutPrefix(text, "-"); negative {
		return &ast.UnaryExpr{Op: token.SUB, X: number(magnitude)}
	}
	if strings.ContainsAny(text, ".eE") {
		return ast.NewLit(token.FLOAT, text)
	}
	return ast.NewLit(token.INT, text)
}
