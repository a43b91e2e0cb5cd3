package load

import (
	"slices"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"

	"github.com/machine/machine/spec/graph"
	"github.com/machine/machine/spec/internal/cuex"
	"github.com/machine/machine/spec/internal/fault"
	"github.com/machine/machine/spec/internal/shape"
)

// handlers reads o's on: the events that it takes and those that it turns off.
func (l *loader) handlers(o object, path []string, global []*graph.Block) (on []*graph.Block, off []string) {
	l.findHelpers(o.get("on"), slices.Concat(path, []string{"on"}))
	for _, e := range l.entries(o.get("on"), "on") {
		pos := l.LabelPos(e.value)
		l.checkName(e.name, "event", pos)
		if enabled, err := e.value.Bool(); err != nil || enabled || path == nil {
			on = append(on, l.handler(e.value, slices.Concat(path, []string{"on", e.name})))
			continue
		}
		var events []string
		for _, b := range global {
			events = append(events, b.Event)
		}
		if !slices.Contains(events, e.name) {
			l.errs.Add(pos, fault.Suggest(e.name, events), "there is no lifecycle-wide event %q to turn off", e.name)
		}
		l.fixed(e.value, e.name)
		off = append(off, e.name)
	}
	return on, off
}

func (l *loader) handler(v cue.Value, path []string) *graph.Block {
	event := path[len(path)-1]
	o := l.object(v, "#Handler", "event "+event)
	l.findHelpers(v, path)
	b := l.block(v, o, path, l.LabelPos(v))
	b.Event, b.Doc, b.Args, b.Last = event, l.text(o, "doc"), l.data(o), l.flag(o, "last")
	b.Derived = b.Args != nil && len(b.Args.Required) > 0 && l.derivesDefault(o.get("data"))
	if b.Guarded = o.has("when"); b.Guarded && (path[0] != "states" || path[len(path)-2] != "on") {
		l.errs.Add(l.LabelPos(o.get("when")), "put the when on a branch", "only the events of one state or gate can have a when")
	}
	l.checkValue(o.get("when"), "when")
	if field, ok := o.get("when").Source().(*ast.Field); ok {
		literal, _ := field.Value.(*ast.BasicLit)
		b.Never = literal != nil && literal.Value == "false"
	}
	if b.Tentative = l.flag(o, "tentative"); b.Tentative && (len(path) != 5 || path[2] != "gate") {
		l.errs.Add(l.LabelPos(o.get("tentative")), "", "only the events of a gate can be tentative")
	}
	if o.has("next") && len(b.Next) == 0 && l.errs == nil {
		l.errs.Add(b.Pos, "", "event %q has no branch", event)
	}
	return b
}

// derivesDefault reports whether a schema is written with a default that is not a literal.
func (l *loader) derivesDefault(schema cue.Value) (found bool) {
	for _, f := range l.Origins(schema) {
		ast.Walk(f.Value, func(n ast.Node) bool {
			if mark, ok := n.(*ast.UnaryExpr); ok && mark.Op == token.MUL {
				switch mark.X.(type) {
				case *ast.BasicLit, *ast.ListLit, *ast.StructLit:
				default:
					found = true
				}
			}
			return !found
		}, nil)
	}
	return found
}

func (l *loader) data(o object) *graph.Args {
	if !o.has("data") {
		return nil
	}
	s, args := shape.Of(o.get("data")), &graph.Args{}
	l.checkSchema(o.get("data"), "data")
	l.place(o.get("data"), s)
	args.Required, args.Optional = s.Usage("")
	return args
}

func (l *loader) block(v cue.Value, o object, path []string, pos string) *graph.Block {
	b := &graph.Block{Path: path, Pos: pos}
	l.blocks[b] = v
	l.do(b, o.get("do"))
	if b.Fail = l.target(o, "fail"); b.Fail != "" && !o.has("do") {
		l.errs.Add(l.LabelPos(o.get("fail")), "", "fail routes an effect's error, but there is no do")
	}
	if next := o.get("next"); o.has("next") && next.IncompleteKind() == cue.StringKind {
		b.Fixed, b.Next = true, []graph.Branch{{Pos: l.ValuePos(next), To: l.target(o, "next")}}
	} else {
		b.Next = l.branches(o, "next")
	}
	return b
}

func (l *loader) branches(o object, field string) (list []graph.Branch) {
	if o.has(field) && l.structural(o.get(field), field, cue.ListKind) {
		for _, v := range cuex.Elements(o.get(field)) {
			list = append(list, l.branch(v))
		}
	}
	return list
}

// checkLines reports a list of lines that holds something else.
func (l *loader) checkLines(o object, fields ...string) {
	for _, field := range fields {
		if len(cuex.Elements(o.get(field))) > 0 {
			l.conform(o.get(field), l.definition("#Text"), field)
		}
	}
}

func (l *loader) branch(v cue.Value) graph.Branch {
	o := l.object(v, "#Branch", "a branch")
	br := graph.Branch{Pos: cuex.Position(v.Pos()), To: l.target(o, "to"), Guarded: o.has("when"),
		Refuses: o.has("refuse"), Stops: o.has("deny") || o.has("invalid")}
	for _, name := range []string{"invalid", "deny", "say", "refuse", "set", "when", "to"} {
		if o.has(name) {
			br.Pos = l.LabelPos(o.get(name))
			l.checkValue(o.get(name), name)
		}
	}
	if when, to := l.Origins(o.get("when")), l.Origins(o.get("to")); when != nil && to != nil && l.Parent[when[0]] != l.Parent[to[0]] {
		br.Pos = l.LabelPos(o.get("when")) // the target is in a helper that other branches share
	}
	l.checkLines(o, "refuse", "say", "deny", "invalid")
	if br.Stops && len(slices.DeleteFunc(slices.Clone(o), func(e entry) bool { return e.name == "when" })) > 1 {
		l.errs.Add(br.Pos, "use refuse to take the branch and report a refusal", "a branch with deny or invalid can have nothing else but when")
	}
	if o.has("set") {
		l.checkSet(o.get("set"))
	}
	return br
}
