package testscript

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// prints NAME PROGRAM ARG… runs a program and passes on its output and exit status, provided that
// stdout keeps all that $WORK/NAME.json holds. Unlike cmp, it pays no heed to -update.
func prints(work string, args []string) error {
	if len(args) < 2 {
		return errors.New("usage: prints NAME PROGRAM [ARG...]")
	}
	cmd := exec.Command(args[1], args[2:]...)
	cmd.Stdin, cmd.Stderr = os.Stdin, os.Stderr
	out, status := cmd.Output()
	if cmd.ProcessState == nil {
		return status
	}
	os.Stdout.Write(out)
	golden, err := os.ReadFile(filepath.Join(work, args[0]+".json"))
	if err != nil {
		return err
	}
	if err := keeps(golden, bytes.ReplaceAll(out, []byte(work), []byte("$WORK"))); err != nil {
		return fmt.Errorf("this breaks the released %s.json:\n%w", args[0], err)
	}
	return status
}

// keeps reports each key of the released JSON that is gone or has another value. New keys are allowed.
// Under a key that is written with a leading ~ only types count, though text or a list may not become empty.
func keeps(released, now []byte) error {
	var was, is any
	if err := json.Unmarshal(released, &was); err != nil {
		return fmt.Errorf("read the golden: %w", err)
	}
	if err := json.Unmarshal(now, &is); err != nil {
		return fmt.Errorf("stdout is not one JSON value: %w", err)
	}
	return lost("", was, is, false)
}

func lost(path string, was, is any, loose bool) (err error) {
	changed := fmt.Errorf("%s is %s, and was %s", path, brief(is), brief(was))
	if reflect.TypeOf(was) != reflect.TypeOf(is) {
		return changed
	}
	switch was := was.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(was)) {
			name, marked := strings.CutPrefix(key, "~")
			if v, ok := is.(map[string]any)[name]; ok {
				err = errors.Join(err, lost(path+"."+name, was[key], v, loose || marked))
			} else {
				err = errors.Join(err, fmt.Errorf("%s.%s is gone", path, name))
			}
		}
	case []any:
		is := is.([]any)
		if !loose && len(is) != len(was) || len(is) == 0 && len(was) > 0 {
			return changed
		}
		for i := range is {
			if !loose {
				err = errors.Join(err, lost(fmt.Sprint(path, ".", i), was[i], is[i], false))
			} else if len(was) > 0 {
				err = errors.Join(err, lost(fmt.Sprint(path, ".", i), was[0], is[i], true))
			}
		}
	default:
		if was != is && (!loose || is == "") {
			return changed
		}
	}
	return err
}

func brief(v any) string {
	text, _ := json.Marshal(v) // v came from JSON
	return fmt.Sprintf("%.200s", text)
}

func TestReleasedJSONCanFail(t *testing.T) {
	for _, c := range []struct{ was, is, want string }{
		{`{"a":[{"b":1}]}`, `{"a":[{"b":1,"c":2}],"d":3}`, ""},
		{`{"~a":"x","~b":[{"c":1}],"~d":[]}`, `{"a":"y","b":[{"c":2},{"c":3}],"d":[1]}`, ""},
		{`{"a":{"b":null}}`, `{"a":{}}`, ".a.b is gone"},
		{`{"a":[{"b":1}]}`, `{"a":[{"b":2}]}`, ".a.0.b is 2, and was 1"},
		{`{"a":[]}`, `{"a":null}`, ".a is null, and was []"},
		{`{"a":[1]}`, `{"a":[1,2]}`, ".a is [1,2]"},
		{`{"a":[1,2]}`, `{"a":[2,1]}`, ".a.0 is 2"},
		{`{"~a":"x","b":"x"}`, `{"a":"y","b":"y"}`, `.b is "y"`},
		{`{"~a":"x"}`, `{}`, ".a is gone"},
		{`{"~a":"1"}`, `{"a":1}`, ".a is 1"},
		{`{"~a":"x"}`, `{"a":""}`, `.a is ""`},
		{`{"~a":["x"]}`, `{"a":[]}`, ".a is []"},
		{`{"~a":[{"b":1}]}`, `{"a":[{"b":1},{"c":1}]}`, ".a.1.b is gone"},
		{`{}`, `{} {}`, "not one JSON value"},
	} {
		err := keeps([]byte(c.was), []byte(c.is))
		if (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s after %s: got %v, want %q", c.is, c.was, err, c.want)
		}
	}
}
