package spec

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"
)

// validName is the form of a name that is safe in a command, a path and a diagram.
var validName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL\pN_][\pL\pN_.-]*$`) })

// A target is a state's name where the spec uses it.
type target struct {
	name  string
	pos   string
	gated bool // the state must have a gate
}

func (l *loader) graph(root cue.Value) Graph {
	top := l.object(root, "#Lifecycle", "the spec")
	g := Graph{
		Name:    l.text(top, "name"),
		Doc:     l.text(top, "doc"),
		Initial: l.target(top, "initial"),
		Summary: top.has("summary"),
		Show:    l.texts(top, "show"),
	}
	if g.Name != "" {
		l.checkName(g.Name, "lifecycle", l.valuePos(top.get("name")))
	}
	g.Input.Required, g.Input.Optional = l.shapes["input"].usage("")
	g.On, _ = l.handlers(top, nil, nil)
	for _, e := range l.entries(top.get("states"), "states") {
		l.checkName(e.name, "state", l.labelPos(e.value))
		l.states[e.name] = l.origins(e.value)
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
	l.checkValue(top.get("summary"), "summary")
	l.checkPolicyAdditions(top)
	return g
}

func (l *loader) checkName(name, what, pos string) {
	if !validName().MatchString(name) {
		l.errs.add(pos, "use letters, digits, _, . and -", "%q cannot name a %s", name, what)
	}
}

// stateFields lists what each kind of state may have besides doc, gate and on.
var stateFields = map[Kind][]string{
	Waiting:   {"instruct", "scope", "may_stop"},
	Awaiting:  {"await", "do", "next", "fail", "instruct"},
	Automatic: {"do", "next", "fail"},
	Final:     {"final", "returns"},
}

func (l *loader) state(name string, v cue.Value, global []*Block) *State {
	o, path := l.object(v, "#State", "state "+name), []string{"states", name}
	s := &State{Name: name, Doc: l.text(o, "doc"), Pos: l.labelPos(v), Kind: Waiting}
	switch {
	case l.flag(o, "final"):
		s.Kind = Final
	case o.has("await"):
		s.Kind = Awaiting
		l.await(o.get("await"))
	case o.has("next") || o.has("do"):
		s.Kind = Automatic
	}
	for _, e := range o {
		switch {
		case slices.Contains([]string{"doc", "gate", "on", "final"}, e.name):
		case !slices.Contains(stateFields[s.Kind], e.name):
			l.errs.add(l.labelPos(e.value), "", "state %q is %s, so %s would have no effect", name, s.Kind, e.name)
		case e.name == "instruct" || e.name == "scope" || e.name == "may_stop" || e.name == "returns":
			s.Shows = append(s.Shows, e.name)
			l.checkValue(e.value, e.name)
		}
	}
	if o.has("scope") {
		l.arguments(o.get("scope"), l.definition("#Scope"), "scope", s.Pos)
	}
	s.On, s.Off = l.handlers(o, path, global)
	if len(s.On) > 0 && (s.Kind == Final || s.Kind == Automatic) {
		l.errs.add(s.On[0].Pos, "", "state %q is %s, so it takes no event", name, s.Kind)
	}
	if s.Kind == Automatic || s.Kind == Awaiting {
		s.Body = l.block(o, path, s.Pos)
		l.checkBody(s)
	}
	if o.has("gate") {
		s.Gate = l.gate(o.get("gate"), append(path, "gate"), global)
	}
	return s
}

func (l *loader) checkBody(s *State) {
	next := s.Body.Next
	if len(next) == 0 {
		l.errs.add(s.Pos, "give it next: [{to: …}]", "state %q has no way out", s.Name)
	} else if last := next[len(next)-1]; last.Guarded {
		l.errs.add(last.Pos, "add a branch for every other case", "the last branch of %s state %q cannot have a when", s.Kind, s.Name)
	}
	for _, br := range next {
		if br.To == "" && !br.Stops {
			l.errs.add(br.Pos, "", "a branch of %s state %q needs a to", s.Kind, s.Name)
		}
	}
}

func (l *loader) await(v cue.Value) {
	o := l.object(v, "#Await", "await")
	l.arguments(v, l.definition("#Await"), "await", l.labelPos(v))
	if o.has("runs") == o.has("claim") {
		l.errs.add(l.labelPos(v), "", "await takes either runs or claim")
	}
	out := shapeOf(child(child(l.effects, "run.query"), "out"))
	l.place(v, shape{named: append(l.definition("#Await").members(), member{name: "out", shape: out})})
}

func (l *loader) gate(v cue.Value, path []string, global []*Block) *Gate {
	o := l.object(v, "#Gate", "gate")
	g := &Gate{Pos: l.labelPos(v), Args: l.data(o), Reject: &Block{}}
	l.checkValue(o.get("ask"), "ask")
	seen := shape{named: []member{{name: "ask"}, {name: "reject"}, {name: "on"}}}
	if g.Args != nil {
		seen.named = append(seen.named, member{name: "data", shape: shapeOf(o.get("data"))})
	}
	if o.has("bind") {
		bind := o.get("bind")
		name, result := l.effect(bind, l.object(bind, "#Bind", "bind"))
		g.Bind = &Bind{Effect: name}
		if schema := child(l.effects, name); schema.Exists() && (child(schema, "binds").Decode(&g.Bind.Fields) != nil || len(g.Bind.Fields) == 0) {
			l.errs.add(l.labelPos(bind), "", "effect %q cannot be a bind, which must only read", name)
		}
		seen.named = append(seen.named, member{name: "bind", shape: result})
	}
	l.place(v, seen)
	reject, rejectPath := o.get("reject"), slices.Concat(path, []string{"reject"})
	if isStruct(reject) {
		g.Reject = l.handler(reject, rejectPath)
	} else if o.has("reject") {
		pos := l.valuePos(reject)
		g.Reject = &Block{Path: rejectPath, Pos: pos, Event: "reject", Fixed: true, Next: []Branch{{Pos: pos, To: l.target(o, "reject")}}}
	}
	g.On, g.Off = l.handlers(o, path, global)
	return g
}

// handlers reads o's on: the events that it takes and those that it turns off.
func (l *loader) handlers(o object, path []string, global []*Block) (on []*Block, off []string) {
	for _, e := range l.entries(o.get("on"), "on") {
		pos := l.labelPos(e.value)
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
			l.errs.add(pos, Suggest(e.name, events), "there is no lifecycle-wide event %q to turn off", e.name)
		}
		l.fixed(e.value, e.name)
		off = append(off, e.name)
	}
	return on, off
}

func (l *loader) handler(v cue.Value, path []string) *Block {
	event := path[len(path)-1]
	o := l.object(v, "#Handler", "event "+event)
	b := l.block(o, path, l.labelPos(v))
	b.Event, b.Doc, b.Args = event, l.text(o, "doc"), l.data(o)
	b.Derived = b.Args != nil && len(b.Args.Required) > 0 && l.derivesDefault(o.get("data"))
	if b.Guarded = o.has("when"); b.Guarded && (path[0] != "states" || path[len(path)-2] != "on") {
		l.errs.add(l.labelPos(o.get("when")), "put the when on a branch", "only the events of one state or gate can have a when")
	}
	l.checkValue(o.get("when"), "when")
	if o.has("next") && len(b.Next) == 0 && l.errs == nil {
		l.errs.add(b.Pos, "", "event %q has no branch", event)
	}
	return b
}

// derivesDefault reports whether a schema is written with a default that is not a literal.
func (l *loader) derivesDefault(schema cue.Value) (found bool) {
	for _, f := range l.origins(schema) {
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

func (l *loader) data(o object) *Args {
	if !o.has("data") {
		return nil
	}
	s, args := shapeOf(o.get("data")), &Args{}
	l.checkSchema(o.get("data"), "data")
	l.place(o.get("data"), s)
	args.Required, args.Optional = s.usage("")
	return args
}

func (l *loader) block(o object, path []string, pos string) *Block {
	b := &Block{Path: path, Pos: pos, Do: l.do(o.get("do")), Fail: l.target(o, "fail")}
	if b.Fail != "" && !o.has("do") {
		l.errs.add(l.labelPos(o.get("fail")), "", "fail routes an effect's error, but there is no do")
	}
	if !o.has("next") || !l.structural(o.get("next"), "next", cue.ListKind) {
		return b
	}
	for _, v := range elements(o.get("next")) {
		b.Next = append(b.Next, l.branch(v))
	}
	return b
}

func (l *loader) branch(v cue.Value) Branch {
	o := l.object(v, "#Branch", "a branch")
	br := Branch{Pos: position(v.Pos()), To: l.target(o, "to"), Guarded: o.has("when"),
		Refuses: o.has("refuse"), Stops: o.has("deny") || o.has("invalid")}
	for _, name := range []string{"invalid", "deny", "say", "refuse", "set", "when", "to"} {
		if o.has(name) {
			br.Pos = l.labelPos(o.get(name))
			l.checkValue(o.get(name), name)
		}
	}
	if br.Stops && len(slices.DeleteFunc(slices.Clone(o), func(e entry) bool { return e.name == "when" })) > 1 {
		l.errs.add(br.Pos, "use refuse to take the branch and report a refusal", "a branch with deny or invalid can have nothing else but when")
	}
	if o.has("set") {
		l.checkSet(o.get("set"))
	}
	return br
}

func (l *loader) rule(name string, v cue.Value) Rule {
	o := l.object(v, "#Rule", "rule "+name)
	r := Rule{Name: name, Doc: l.text(o, "doc"), Pos: l.labelPos(v), From: l.target(o, "from"), To: l.target(o, "to"), Approved: o.has("approved")}
	field := "through"
	if r.Approved {
		field = "approved"
	}
	r.Via = l.texts(o, field)
	if o.has("through") == o.has("approved") || len(r.Via) == 0 {
		l.errs.add(r.Pos, "", "rule %q needs either through or approved, naming a state", name)
	}
	for _, state := range r.Via {
		l.targets = append(l.targets, target{state, l.valuePos(o.get(field)), r.Approved})
	}
	return r
}

func (l *loader) target(o object, field string) string {
	before := len(l.errs)
	name := l.text(o, field)
	if o.has(field) && (name != "" || len(l.errs) == before && o.get(field).IsConcrete() && o.get(field).Err() == nil) {
		l.targets = append(l.targets, target{name: name, pos: l.valuePos(o.get(field))})
	}
	return name
}

func (l *loader) checkTargets(g *Graph) (ok bool) {
	var names []string
	for _, s := range g.States {
		names = append(names, s.Name)
	}
	before := len(l.errs)
	for _, t := range l.targets {
		if s := g.State(t.name); s == nil && len(names) > 0 {
			l.errs.add(t.pos, Suggest(t.name, names), "unknown state %q", t.name)
		} else if s != nil && t.gated && s.Gate == nil {
			l.errs.add(t.pos, "", "%s wants an approval of state %q, which has no gate", l.ruleAt(g, t.name), t.name)
		}
	}
	if len(names) == 0 && l.errs == nil {
		l.errs.add(l.src.Files[0].Name, "", "the spec has no states")
	}
	return len(l.errs) == before
}

// ruleAt names the rules that ask for an approval of state.
func (l *loader) ruleAt(g *Graph, state string) string {
	var names []string
	for _, r := range g.Rules {
		if r.Approved && slices.Contains(r.Via, state) {
			names = append(names, `"`+r.Name+`"`)
		}
	}
	return "rule " + strings.Join(names, ", ")
}
