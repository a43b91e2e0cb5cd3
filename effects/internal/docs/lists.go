package docs

import (
	"context"
	"errors"
	"regexp"
	"slices"

	"github.com/machine/machine/effects/internal/files"
	"github.com/machine/machine/effects/internal/markdown"
	"github.com/machine/machine/machine"
)

type listsWith struct {
	source
	Lists []struct {
		Name     string `json:"name"`
		Headings string `json:"headings"`
		Prefix   string `json:"prefix"`
		Lead     bool   `json:"lead"`
	} `json:"lists"`
	Marker string `json:"marker"`
	Limit  int    `json:"limit"`
}

type listsOut struct {
	files.Found
	Text    string               `json:"text"`
	Lists   map[string]*itemList `json:"lists"`
	Dropped []droppedItem        `json:"dropped"`
}

type itemList struct {
	Headed bool     `json:"headed"`
	Items  []string `json:"items"`

	headings, prefix *regexp.Regexp
}

type droppedItem struct {
	Text    string `json:"text"`
	Heading string `json:"heading"`
	Reason  string `json:"reason"`
}

func docLists(_ context.Context, req machine.Request, with listsWith) (out listsOut, err error) {
	compile := func(expr string) *regexp.Regexp {
		if expr == "" {
			return nil
		}
		re, bad := regexp.Compile("(?i)" + expr)
		err = errors.Join(err, bad)
		return re
	}
	out.Lists = map[string]*itemList{}
	s := itemSorter{limit: with.Limit, dropped: []droppedItem{}}
	for _, l := range with.Lists {
		list := &itemList{Items: []string{}, headings: compile(l.Headings), prefix: compile(l.Prefix)}
		out.Lists[l.Name], s.lists = list, append(s.lists, list)
		if l.Lead {
			s.lead = list
		}
	}
	marker := compile(with.Marker)
	if err != nil {
		return out, err
	}
	out.Found, err = with.read(req, func(text string) error {
		out.Text = text
		s.sort(markdown.Loose(text, marker))
		return nil
	})
	out.Dropped = s.dropped
	return out, err
}

type itemSorter struct {
	lists   []*itemList
	lead    *itemList
	limit   int
	dropped []droppedItem
}

// An itemSection is a heading and the list that takes its items, if any does.
type itemSection struct {
	markdown.Line
	list *itemList
}

func (s *itemSorter) sort(lines []markdown.Line) {
	open := []itemSection{{list: s.lead}}
	for i, line := range lines {
		for len(open) > 1 && line.Indent <= open[len(open)-1].Indent {
			open = open[:len(open)-1]
		}
		in := open[len(open)-1]
		switch {
		case line.Kind == markdown.Code:
			if in.list != nil {
				s.drop(in, line.Text, "code")
			}
		case line.Nested:
			list := s.headedBy(line.Text)
			if list == nil {
				s.add(in, line.Text)
				list = in.list
			}
			open = append(open, itemSection{line, list})
		case line.Kind == markdown.Heading && line.Numbered:
			open = []itemSection{{line, s.lead}}
			if !s.hasItems(lines[i+1:]) {
				s.add(open[0], line.Text)
			}
		case line.Kind == markdown.Heading:
			open = []itemSection{{line, s.headedBy(line.Text)}}
		default:
			if list, text := s.prefixed(line.Text); list != nil {
				s.add(itemSection{in.Line, list}, text)
			} else if line.Kind == markdown.ListItem {
				s.add(in, line.Text)
			}
		}
	}
}

func (s *itemSorter) headedBy(heading string) *itemList {
	for _, list := range s.lists {
		if list.headings != nil && list.headings.MatchString(heading) {
			list.Headed = true
			return list
		}
	}
	return nil
}

func (s *itemSorter) prefixed(text string) (*itemList, string) {
	for _, list := range s.lists {
		if markdown.CutStart(&text, list.prefix) {
			return list, text
		}
	}
	return nil, text
}

// hasItems reports whether an item without a prefix comes before the next heading.
func (s *itemSorter) hasItems(lines []markdown.Line) bool {
	for _, line := range lines {
		if line.Kind == markdown.Heading {
			break
		}
		if list, _ := s.prefixed(line.Text); list == nil && line.Kind == markdown.ListItem {
			return true
		}
	}
	return false
}

func (s *itemSorter) add(in itemSection, text string) {
	switch {
	case text == "":
	case in.list == nil:
		s.drop(in, text, "heading")
	case slices.Contains(in.list.Items, text):
		s.drop(in, text, "duplicate")
	case s.limit > 0 && len(in.list.Items) == s.limit:
		s.drop(in, text, "limit")
	default:
		in.list.Items = append(in.list.Items, text)
	}
}

func (s *itemSorter) drop(in itemSection, text, reason string) {
	s.dropped = append(s.dropped, droppedItem{text, in.Text, reason})
}
