package testscript

import (
	"encoding/json"
	"flag"
	"regexp"
	"strconv"
	"strings"

	script "github.com/rogpeppe/go-internal/testscript"
)

func cmdJSON(ts *script.TestScript, neg bool, args []string) {
	const usage = "[!] json [-len] [-match] PATH [VALUE], or json [-len] -set VAR PATH"
	var flags flag.FlagSet
	length, match, set := flags.Bool("len", false, ""), flags.Bool("match", false, ""), flags.String("set", "", "")
	args = parseFlags(ts, &flags, usage, args)
	if len(args) > 2 || *match && len(args) != 2 || *set != "" && (neg || len(args) != 1) {
		ts.Fatalf("usage: %s", usage)
	}
	var root any
	if err := json.Unmarshal([]byte(ts.ReadFile("stdout")), &root); err != nil {
		ts.Fatalf("stdout is not one JSON value: %v", err)
	}
	path := args[0]
	v, found := lookup(root, strings.FieldsFunc(path, func(r rune) bool { return r == '.' }))
	if neg && len(args) == 1 {
		if found {
			ts.Fatalf("%s is there: %s", path, show(v))
		}
		return
	}
	if !found {
		ts.Fatalf("%s is not in the JSON on stdout", path)
	}
	if *length {
		switch x := v.(type) {
		case []any:
			v = len(x)
		case map[string]any:
			v = len(x)
		default:
			ts.Fatalf("%s is not a list or an object: %s", path, show(v))
		}
	}
	got := show(v)
	if *set != "" {
		ts.Setenv(*set, got)
	}
	if len(args) == 1 {
		return
	}
	want := args[1]
	holds := got == want
	if *match {
		re, err := regexp.Compile("(?m)" + want)
		ts.Check(err)
		holds = re.MatchString(got)
	} else if _, isText := v.(string); !isText && json.Unmarshal([]byte(want), &v) == nil {
		holds = got == show(v)
	}
	if holds && neg {
		ts.Fatalf("%s is %q, which was not wanted", path, got)
	} else if !holds && !neg {
		ts.Fatalf("%s is %q, want %q", path, got, want)
	}
}

// lookup follows keys and list indexes. A * gathers what follows it from each element that has it.
func lookup(v any, path []string) (any, bool) {
	if len(path) == 0 {
		return v, true
	}
	switch v := v.(type) {
	case map[string]any:
		if field, ok := v[path[0]]; ok {
			return lookup(field, path[1:])
		}
	case []any:
		if path[0] == "*" {
			all := []any{}
			for _, element := range v {
				if found, ok := lookup(element, path[1:]); ok {
					all = append(all, found)
				}
			}
			return all, true
		}
		i, err := strconv.Atoi(path[0])
		if i < 0 {
			i += len(v)
		}
		if err == nil && 0 <= i && i < len(v) {
			return lookup(v[i], path[1:])
		}
	}
	return nil, false
}

// show gives a string as it is, and anything else as compact JSON with sorted keys.
func show(v any) string {
	if s, ok := v.(string); ok {
		return s
	}
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	enc.Encode(v) // v came from JSON
	return strings.TrimSpace(b.String())
}
