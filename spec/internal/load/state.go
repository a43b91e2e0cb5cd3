package load

import (
	"regexp"
	"slices"
	"sync"

	"cuelang.org/go/cue"

	"github.com/machine/machine/spec/graph"
	"github.com/machine/machine/spec/internal/cuex"
	"github.com/machine/machine/spec/internal/shape"
)

// validName is the form of a name that is safe in a command, a path and a diagram.
var validName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL\pN_][\pL\pN_.-]*$`) })

func (l *loader) graph(root cue.Value) graph.Graph {
	top := l.object(root, "#Lifecycle", "the spec")
	g := graph.Graph{
		Name:    l.text(top, "name"),
		Doc:     l.text(top, "doc"),
		Initial: l.target(top, "initial"),
		Summary: top.has("summary"),
		Show:    l.texts(top, "show"),
		Terse:   l.flag(top, "terse"),
		Notify:  l.text(top, "notify"),
	}
	if g.Name != "" {
		l.checkName(g.Name, "lifecycle", l.ValuePos(top.get("name")))
	}
	g.Input.Required, g.Input.Optional = l.shapes["input"].Usage("")
	l.findHelpers(root, nil)
	l.findHelpers(top.get("states"), []string{"states"})
	g.On, _ = l.handlers(top, nil, nil)
	for _, e := range l.entries(top.get("states"), "states") {
		l.checkName(e.name, "state", l.LabelPos(e.value))
		g.States = append(g.States, l.state(e.name, e.value, g.On))
	}
	for _, e := range l.entries(top.get("rules"), "rules") {
		g.Rules = append(g.Rules, l.rule(e.name, e.value))
	}
	g.Approvers = l.approvers(top)
	if top.has("format") {
		g.Format = l.format(top.get("format"))
	}
	if g.Drives = top.has("drive"); g.Drives {
		l.drive(top.get("drive"))
	}
	if g.Hooks = top.has("hooks"); g.Hooks {
		l.hooks(top.get("hooks"), &g)
	}
	if g.HasChange = top.has("change"); g.HasChange {
		l.checkValue(top.get("change"), "change")
		l.arguments(top.get("change"), l.definition("#Work"), "change", l.LabelPos(top.get("change")))
	}
	l.checkValue(top.get("summary"), "summary")
	l.checkPolicyAdditions(top)
	return g
}

func (l *loader) checkName(name, what, pos string) {
	if !validName().MatchString(name) {
		l.errs.Add(pos, "use letters, digits, _, . and -", "%q cannot name a %s", name, what)
	}
}

// stateFields lists what each kind of state may have besides doc, gate and on.
var stateFields = map[graph.Kind][]string{
	graph.Waiting:   {"instruct", "brief", "scope", "may_stop"},
	graph.Awaiting:  {"await", "do", "next", "fail", "instruct", "brief"},
	graph.Automatic: {"do", "next", "fail"},
	graph.Final:     {"final", "returns"},
}

func (l *loader) state(name string, v cue.Value, global []*graph.Block) *graph.State {
	o, path := l.object(v, "#State", "state "+name), []string{"states", name}
	s := &graph.State{Name: name, Doc: l.text(o, "doc"), Pos: l.LabelPos(v), Kind: graph.Waiting}
	l.findHelpers(v, path)
	switch {
	case l.flag(o, "final"):
		s.Kind = graph.Final
	case o.has("await"):
		s.Kind = graph.Awaiting
		l.await(o.get("await"))
	case o.has("next") || o.has("do"):
		s.Kind = graph.Automatic
	}
	for _, e := range o {
		switch {
		case slices.Contains([]string{"doc", "gate", "on", "final"}, e.name):
		case !slices.Contains(stateFields[s.Kind], e.name):
			l.errs.Add(l.LabelPos(e.value), "", "state %q is %s, so %s would have no effect", name, s.Kind, e.name)
		case slices.Contains([]string{"instruct", "brief", "scope", "may_stop", "returns"}, e.name):
			s.Shows = append(s.Shows, e.name)
			l.checkValue(e.value, e.name)
		}
	}
	l.checkLines(o, "instruct", "brief")
	if o.has("scope") {
		l.arguments(o.get("scope"), l.definition("#Scope"), "scope", s.Pos)
	}
	s.On, s.Off = l.handlers(o, path, global)
	if len(s.On) > 0 && (s.Kind == graph.Final || s.Kind == graph.Automatic) {
		l.errs.Add(s.On[0].Pos, "", "state %q is %s, so it takes no event", name, s.Kind)
	}
	if s.Kind == graph.Automatic || s.Kind == graph.Awaiting {
		s.Body = l.block(v, o, path, s.Pos)
		l.checkBody(s)
	}
	if o.has("gate") {
		s.Gate = l.gate(o.get("gate"), append(path, "gate"), global)
	}
	return s
}

func (l *loader) checkBody(s *graph.State) {
	next := s.Body.Next
	if len(next) == 0 {
		l.errs.Add(s.Pos, "give it next: \"STATE\"", "state %q has no way out", s.Name)
	} else if last := next[len(next)-1]; last.Guarded {
		l.errs.Add(last.Pos, "add a branch for every other case", "the last branch of %s state %q cannot have a when", s.Kind, s.Name)
	}
	for _, br := range s.Body.Branches() {
		if br.To == "" && !br.Stops {
			l.errs.Add(br.Pos, "", "a branch of %s state %q needs a to", s.Kind, s.Name)
		}
	}
}

func (l *loader) await(v cue.Value) {
	o := l.object(v, "#Await", "await")
	l.arguments(v, l.definition("#Await"), "await", l.LabelPos(v))
	if o.has("runs") == o.has("claim") {
		l.errs.Add(l.LabelPos(v), "", "await takes either runs or claim")
	}
	out := shape.Of(cuex.Child(cuex.Child(l.effects, "run.query"), "out"))
	l.place(v, shape.Shape{Named: append(l.definition("#Await").Members(), shape.Member{Name: "out", Shape: out})})
}

func (l *loader) gate(v cue.Value, path []string, global []*graph.Block) *graph.Gate {
	o := l.object(v, "#Gate", "gate")
	g := &graph.Gate{Pos: l.LabelPos(v), Args: l.data(o), Reject: &graph.Block{}, Brief: o.has("brief")}
	l.findHelpers(v, path)
	seen := shape.Shape{Named: []shape.Member{{Name: "reject"}, {Name: "on"}}}
	for _, text := range []string{"ask", "brief", "review", "approving"} {
		l.checkValue(o.get(text), text)
		l.checkLines(o, text)
		seen.Named = append(seen.Named, shape.Member{Name: text})
	}
	if ask := o.get("ask"); l.mode >= Strict && ask.Kind() == cue.ListKind && len(cuex.Elements(ask)) == 0 && !l.mayVary(ask) {
		l.errs.Add(l.LabelPos(ask), "say what the person is to decide", "ask has no line")
	}
	g.Review = slices.DeleteFunc([]string{"review", "approving"}, func(text string) bool { return !o.has(text) })
	if g.Args != nil {
		seen.Named = append(seen.Named, shape.Member{Name: "data", Shape: shape.Of(o.get("data"))})
	}
	if o.has("bind") {
		bind := o.get("bind")
		name, result := l.effect(bind, l.object(bind, "#Bind", "bind"))
		g.Bind = &graph.Bind{Effect: name}
		if schema := cuex.Child(l.effects, name); schema.Exists() && (cuex.Child(schema, "binds").Decode(&g.Bind.Fields) != nil || len(g.Bind.Fields) == 0) {
			l.errs.Add(l.LabelPos(bind), "", "effect %q cannot be a bind, which must only read", name)
		}
		seen.Named = append(seen.Named, shape.Member{Name: "bind", Shape: result})
	}
	l.place(v, seen)
	reject, rejectPath := o.get("reject"), slices.Concat(path, []string{"reject"})
	if isStruct(reject) {
		g.Reject = l.handler(reject, rejectPath)
	} else if o.has("reject") {
		pos := l.ValuePos(reject)
		g.Reject = &graph.Block{Path: rejectPath, Pos: pos, Event: "reject", Fixed: true, Next: []graph.Branch{{Pos: pos, To: l.target(o, "reject")}}}
	}
	g.On, g.Off = l.handlers(o, path, global)
	return g
}
