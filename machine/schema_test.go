package machine_test

import (
	"encoding"
	"encoding/json"
	"io/fs"
	"maps"
	"reflect"
	"strings"
	"testing"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/build"
	"cuelang.org/go/cue/cuecontext"
	"cuelang.org/go/cue/parser"

	"github.com/machine/machine/effects"
	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec"
)

func schemas(t *testing.T) cue.Value {
	inst := build.NewContext().NewInstance("", nil)
	files, _ := fs.Glob(spec.Shipped(), "effects/*.cue")
	for _, name := range files {
		text, _ := fs.ReadFile(spec.Shipped(), name)
		file, err := parser.ParseFile(name, text)
		if err == nil {
			err = inst.AddSyntax(file)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return cuecontext.New().BuildInstance(inst).LookupPath(cue.ParsePath("effect"))
}

func TestHandlersAgreeWithSchemas(t *testing.T) {
	handlers := effects.Handlers()
	maps.Copy(handlers, machine.StoreHandlers())
	it, err := schemas(t).Fields()
	if err != nil {
		t.Fatal(err)
	}
	for it.Next() {
		name := it.Selector().Unquoted()
		handler, ok := handlers[name]
		delete(handlers, name)
		if !ok {
			t.Errorf("%s has no handler", name)
			continue
		}
		f := reflect.TypeOf(handler) // as made by machine.Func
		agree(t, name+" with", it.Value().LookupPath(cue.ParsePath("with")), f.In(2))
		agree(t, name+" out", it.Value().LookupPath(cue.ParsePath("out")), f.Out(0))
	}
	for name := range handlers {
		t.Errorf("%s has no schema", name)
	}
}

// agree compares names and kinds at every depth.
func agree(t *testing.T, at string, schema cue.Value, typ reflect.Type) {
	for typ.Kind() == reflect.Pointer {
		typ = typ.Elem()
	}
	own := reflect.PointerTo(typ)
	if typ.Kind() == reflect.Interface || own.Implements(reflect.TypeFor[json.Marshaler]()) || own.Implements(reflect.TypeFor[json.Unmarshaler]()) {
		return
	}
	if own.Implements(reflect.TypeFor[encoding.TextUnmarshaler]()) {
		typ = reflect.TypeFor[string]()
	}
	kind := map[reflect.Kind]cue.Kind{
		reflect.Bool: cue.BoolKind, reflect.String: cue.StringKind, reflect.Int: cue.IntKind, reflect.Int64: cue.IntKind,
		reflect.Float64: cue.NumberKind, reflect.Slice: cue.ListKind, reflect.Map: cue.StructKind, reflect.Struct: cue.StructKind,
	}[typ.Kind()]
	if kind != schema.IncompleteKind() {
		t.Errorf("%s is %v in CUE and %v in Go", at, schema.IncompleteKind(), typ)
		return
	}
	switch typ.Kind() {
	case reflect.Slice, reflect.Map:
		for _, each := range []cue.Selector{cue.AnyIndex, cue.AnyString} {
			if element := schema.LookupPath(cue.MakePath(each)); element.IncompleteKind()%cue.TopKind != 0 {
				agree(t, at+"[]", element, typ.Elem())
			}
		}
	case reflect.Struct:
		agreeFields(t, at, schema, typ)
	}
}

func agreeFields(t *testing.T, at string, schema cue.Value, typ reflect.Type) {
	fields := map[string]reflect.StructField{}
	result := strings.Contains(at, " out")
	for _, f := range reflect.VisibleFields(typ) {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if name == "" {
			// Decoding ignores case; encoding does not.
			name = map[bool]string{true: f.Name, false: strings.ToLower(f.Name)}[result]
		}
		if f.IsExported() && !f.Anonymous && name != "-" {
			fields[name] = f
		}
	}
	for it, _ := schema.Fields(cue.Optional(true)); it.Next(); {
		name := it.Selector().Unquoted()
		f, ok := fields[name]
		delete(fields, name)
		if !ok {
			t.Errorf("%s.%s is only in CUE", at, name)
			continue
		}
		if result && !it.IsOptional() && strings.Contains(f.Tag.Get("json"), ",omit") {
			t.Errorf("%s.%s is promised in CUE, but Go may leave it out", at, name)
		}
		agree(t, at+"."+name, it.Value(), f.Type)
	}
	for name, f := range fields {
		// Effects may share a result type, each leaving out what is another's.
		if !result || !strings.Contains(f.Tag.Get("json"), ",omit") {
			t.Errorf("%s.%s is only in Go", at, name)
		}
	}
}
