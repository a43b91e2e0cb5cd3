package setup

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/machine/machine/cmd/internal/harness"
)

// A settings is a harness's JSON file, edited so that every byte that is not ours stays.
type settings struct {
	harness.Harness
	doc             hujson.Value
	mark            []byte // a byte order mark
	indent, newline string
}

func parseSettings(h harness.Harness, text []byte) (*settings, error) {
	s := &settings{Harness: h, indent: "  ", newline: "\n"}
	body := bytes.TrimPrefix(text, []byte("\ufeff"))
	if s.mark = text[:len(text)-len(body)]; len(bytes.TrimSpace(body)) == 0 {
		body = []byte("{}\n")
	}
	var err error
	if s.doc, err = hujson.Parse(body); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if !h.Comments && !s.doc.IsStandard() {
		return nil, errors.New("it has a comment or a trailing comma, which JSON does not allow")
	}
	top, ok := s.doc.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("it is not a JSON object")
	}
	if bytes.Contains(body, []byte("\r\n")) {
		s.newline = "\r\n"
	}
	if len(top.Members) > 0 {
		space := string(top.Members[0].Name.BeforeExtra)
		if i := strings.LastIndexByte(space, '\n'); i >= 0 && strings.TrimSpace(space[i:]) == "" {
			s.indent = cmp.Or(space[i+1:], s.indent)
		}
	}
	return s, nil
}

func (s *settings) top() *hujson.Object { return s.doc.Value.(*hujson.Object) }

func (s *settings) text() []byte { return slices.Concat(s.mark, s.doc.Pack()) }

func (s *settings) isEmpty() bool { return len(s.top().Members) == 0 && s.doc.IsStandard() }

// member finds a key as a JSON reader does: the last one counts.
func member(v hujson.ValueTrimmed, key string) hujson.ValueTrimmed {
	if o, ok := v.(*hujson.Object); ok {
		for _, m := range slices.Backward(o.Members) {
			if m.Name.Value.(hujson.Literal).String() == key {
				return m.Value.Value
			}
		}
	}
	return nil
}

// literal is empty unless the key holds a string, a number or the like.
func literal(object hujson.Value, key string) hujson.Literal {
	value, _ := member(object.Value, key).(hujson.Literal)
	return value
}

func commandOf(handler hujson.Value) hookCommand {
	return parseCommand(literal(handler, "command").String())
}

func (s *settings) isOurs(handler hujson.Value) bool { return commandOf(handler).harness == s.Name }

// handlers is the list in a group of hooks, or an empty one.
func handlers(group hujson.Value) *hujson.Array {
	list, _ := member(group.Value, "hooks").(*hujson.Array)
	return cmp.Or(list, &hujson.Array{})
}

// A placed is a handler, and where it stands among an event's.
type placed struct {
	handler, group    hujson.Value
	groupIndex, index int
}

// ours lists our handlers for an event.
func (s *settings) ours(event string) (found []placed) {
	groups, _ := member(member(s.top(), "hooks"), event).(*hujson.Array)
	for i, group := range cmp.Or(groups, &hujson.Array{}).Elements {
		for j, handler := range handlers(group).Elements {
			if s.isOurs(handler) {
				found = append(found, placed{handler, group, i, j})
			}
		}
	}
	return found
}

// setText replaces the string at a key that is there.
func setText(object hujson.Value, key, text string) {
	members := object.Value.(*hujson.Object).Members
	for i, m := range members {
		if old, _ := m.Value.Value.(hujson.Literal); m.Name.Value.(hujson.Literal).String() == key && old.String() != text {
			members[i].Value.Value = hujson.String(text)
		}
	}
}

// renew brings a handler of ours up to date. The user's own path to the program and timeout stay.
func (s *settings) renew(e harness.Subscription, handler, group hujson.Value, require string) {
	if c := commandOf(handler); c.require != require || !s.PinsHooks {
		c.require = require
		setText(handler, "command", c.line(e.Kind))
	}
	tools := strings.Split(literal(group, "matcher").String(), "|")
	if len(handlers(group).Elements) > 1 || !slices.ContainsFunc(tools, func(name string) bool { return e.Use(name) != 0 }) {
		return
	}
	for _, tool := range e.Tools {
		if !slices.Contains(tools, tool.Name) {
			tools = append(tools, tool.Name)
		}
	}
	setText(group, "matcher", strings.Join(tools, "|"))
}

// add subscribes to each event.
func (s *settings) add(require string) error {
	hooks, ok := s.ensure(s.top(), "hooks", &hujson.Object{AfterExtra: s.margin(1)}, 1).(*hujson.Object)
	if !ok {
		return errors.New("hooks is not an object")
	}
	for _, e := range s.Events {
		groups, ok := s.ensure(hooks, e.Name, &hujson.Array{AfterExtra: s.margin(2)}, 2).(*hujson.Array)
		if !ok {
			return fmt.Errorf("hooks.%s is not a list", e.Name)
		}
		if ours := s.ours(e.Name); ours != nil {
			s.renew(e, ours[0].handler, ours[0].group, require)
			continue
		}
		groups.Elements = append(groups.Elements, s.group(e, require))
	}
	return nil
}

func (s *settings) margin(depth int) hujson.Extra {
	return hujson.Extra(s.newline + strings.Repeat(s.indent, depth))
}

// ensure returns the value of key, which it first sets to empty if there is none.
func (s *settings) ensure(o *hujson.Object, key string, empty hujson.ValueTrimmed, depth int) hujson.ValueTrimmed {
	if v := member(o, key); v != nil {
		markEmpty(v)
		return v
	}
	if o == s.top() && s.isEmpty() {
		o.AfterExtra = s.margin(0)
	}
	o.Members = append(o.Members, hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: s.margin(depth), Value: hujson.String(key)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: empty},
	})
	return empty
}

// A container that the user had left empty is to outlast what we put in it. The file is our only memory, so such a
// one closes on the line of its last item, as neither ours nor a formatter's do.

func markEmpty(container hujson.ValueTrimmed) {
	if first, last := edges(container); first == nil && last != nil && last.IsStandard() && breaksLine(*last) {
		*last = nil
	}
}

func isMarked(container hujson.ValueTrimmed) bool {
	first, last := edges(container)
	return first != nil && breaksLine(*first) && !breaksLine(*last)
}

// edges gives the space in front of a container's first item, if it has one, and in front of its closing bracket.
func edges(container hujson.ValueTrimmed) (first, last *hujson.Extra) {
	switch c := container.(type) {
	case *hujson.Object:
		if last = &c.AfterExtra; len(c.Members) > 0 {
			first = &c.Members[0].Name.BeforeExtra
		}
	case *hujson.Array:
		if last = &c.AfterExtra; len(c.Elements) > 0 {
			first = &c.Elements[0].BeforeExtra
		}
	}
	return first, last
}

func breaksLine(space hujson.Extra) bool { return bytes.Contains(space, []byte("\n")) }

func (s *settings) group(e harness.Subscription, require string) hujson.Value {
	type handler struct {
		Type    string `json:"type"`
		Command string `json:"command"`
		Timeout int    `json:"timeout"`
	}
	v := s.indented(3, struct {
		Matcher string    `json:"matcher,omitempty"`
		Hooks   []handler `json:"hooks"`
	}{e.Matcher(), []handler{{"command", hookCommand{"machine", s.Name, require}.line(e.Kind), s.Timeout}}})
	v.BeforeExtra = s.margin(3)
	return v
}

// indented lays out a struct of strings and numbers as the file would at a depth.
func (s *settings) indented(depth int, value any) hujson.Value {
	var text bytes.Buffer
	enc := json.NewEncoder(&text)
	enc.SetEscapeHTML(false)
	enc.SetIndent(strings.Repeat(s.indent, depth), s.indent)
	enc.Encode(value)                                                                                      // such a struct always encodes
	v, _ := hujson.Parse(bytes.ReplaceAll(bytes.TrimSpace(text.Bytes()), []byte("\n"), []byte(s.newline))) // it is JSON
	return v
}

// remove takes out our handlers, and each container that was made for them.
func (s *settings) remove() {
	hooks, ok := member(s.top(), "hooks").(*hujson.Object)
	if !ok {
		return
	}
	s.dropFrom(hooks, func(event hujson.ObjectMember) bool {
		groups, ok := event.Value.Value.(*hujson.Array)
		theirs := isMarked(event.Value.Value)
		return ok && drop(&groups.Elements, func(group hujson.Value) bool { return drop(&handlers(group).Elements, s.isOurs) }) && !theirs
	})
}

// dropFrom deletes from an object at the top, and then that object if it was made for what has gone.
func (s *settings) dropFrom(o *hujson.Object, unwanted func(hujson.ObjectMember) bool) {
	if theirs := isMarked(o); drop(&o.Members, unwanted) && !theirs {
		drop(&s.top().Members, func(m hujson.ObjectMember) bool { return m.Value.Value == hujson.ValueTrimmed(o) })
	}
}

// drop deletes from a list, and reports whether that has emptied it.
func drop[T any](list *[]T, unwanted func(T) bool) bool {
	had := len(*list)
	*list = slices.DeleteFunc(*list, unwanted)
	return had > 0 && len(*list) == 0
}
