package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/machine/machine/machine"
	"github.com/machine/machine/spec/data"
)

// A Reply is a Run for the one who has just moved it. Its JSON is the same, and its text says only what is new.
type Reply struct{ *Run }

// Text is all of the run after a step that had nothing to do.
func (r Reply) Text() string {
	if r.Error == nil && !r.report.Changed && r.Phase != machine.Awaiting || Displaced(r.report) != "" {
		return r.Run.Text()
	}
	var out lines
	for _, text := range r.Says {
		out.add("%s", text)
	}
	out.add("%s", Heading(r.report.Snapshot))
	if r.showsView() {
		r.addNews(&out)
	}
	r.addCommands(&out)
	return out.String()
}

func (r Reply) addNews(out *lines) {
	now, seen := r.report.View, r.report.Seen.View
	all := passages(cmp.Or(now.Brief, r.Instruct))
	news := slices.Clone(all)
	if r.Phase != machine.AtGate || r.Error != nil { // a new question is passed on whole
		old := passages(cmp.Or(seen.Brief, seen.Instruct, seen.Ask))
		news = slices.DeleteFunc(news, func(p string) bool { return slices.Contains(old, p) })
	}
	if len(news) == 0 && len(all) > 0 && r.Error == nil && r.report.Seen.Node != r.report.Node {
		news = all[:1]
	}
	for _, p := range news {
		out.add("%s", p)
	}
	r.addWait(out)
	if r.Returns != nil {
		r.addFields(out, "returns", r.Returns, nil)
	} else if !now.Terse {
		before, _ := data.Parse(seen.Summary) // with none, all is new
		r.addFields(out, "summary", r.Summary, before)
	}
}

// passages splits a text into lines, and keeps each with the indented lines or fenced block under it.
// One that ends in a colon keeps its list too.
func passages(text string) (list []string) {
	fenced, opens := false, false
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, " \r\n")
		fence := strings.HasPrefix(line, "```")
		switch {
		case len(list) > 0 && (fenced || fence || opens || strings.IndexAny(line, " \t") == 0),
			len(list) > 0 && strings.HasPrefix(line, "- ") && strings.Contains(list[len(list)-1], ":\n- "):
			list[len(list)-1] += "\n" + line
		case line != "":
			list = append(list, line)
		}
		fenced, opens = fenced != fence, strings.HasSuffix(line, ":")
	}
	return list
}

// fewOthers is how many events a reply names before it leaves out those that were offered last time too.
const fewOthers = 4

// addCommands spells out the first step. It only names the others, unless they are new and the spec is not terse.
func (r Reply) addCommands(out *lines) {
	step := "machine step " + r.Run.Run + " "
	var commands []machine.Next
	var others []string
	first, more := -1, ""
	for _, n := range r.following() {
		event, isEvent := strings.CutPrefix(n.Command, step)
		seen := slices.ContainsFunc(r.report.Seen.Offers, func(o machine.Offer) bool { return o.Event == n.Event })
		known := seen || r.report.View.Terse
		if known && n.Event != "" {
			n.Doc, n.Optional = "", nil
		}
		switch {
		case isEvent && first < 0:
			first = len(commands)
		case isEvent && seen:
			if len(others) < fewOthers {
				others = append(others, n.Event)
			} else {
				more = ", …"
			}
			continue
		case isEvent && known:
			others = append(others, event)
			continue
		}
		commands = append(commands, n)
	}
	if others != nil {
		last := &commands[len(commands)-1]
		last.Doc = strings.TrimSpace(note(*last) + " or: " + strings.Join(others, ", ") + more)
		last.Optional = nil
	}
	addNext(out, commands)
}
