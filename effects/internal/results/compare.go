package results

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// Unmatched gives the tests that ended in a given way here, less one for each of that name that ended so in other.
func (l List) Unmatched(here Status, other List, there Status) (left List) {
	for _, t := range l {
		if t.Status != here {
			continue
		}
		for len(other) > 0 && (other[0].Name < t.Name || other[0].Name == t.Name && other[0].Status != there) {
			other = other[1:]
		}
		if len(other) > 0 && other[0].Name == t.Name {
			other = other[1:]
		} else {
			left = append(left, t)
		}
	}
	return left
}

// Beyond gives the tests that ended in each of the given ways more often here than in other.
func (l List) Beyond(other List, statuses ...Status) (more List) {
	for _, status := range statuses {
		more = append(more, l.Unmatched(status, other, status)...)
	}
	return more.sorted()
}

// Unknown gives the tests whose names other lacks.
func (l List) Unknown(other List) List {
	return l.Where(func(t Test) bool {
		for len(other) > 0 && other[0].Name < t.Name {
			other = other[1:]
		}
		return t.Status != Broken && (len(other) == 0 || other[0].Name != t.Name)
	})
}

// Join gives the tests of all the lists.
func Join(lists ...List) List { return slices.Concat(lists...).sorted() }

// Files makes a list of files that count as tests which passed.
func Files(paths []string) (l List) {
	for _, file := range paths {
		l = append(l, newTest(printable(file), "", Passed))
	}
	return l.sorted()
}

// fold spells alike the ways in which runners and people join the parts of a name.
var fold = strings.NewReplacer(joint, ".", ":", ".", "/", ".", " > ", ".", " › ", ".").Replace

// Matcher gives a test for whether one of the globs names a test: whole, by its last parts, or by a parent.
// Only * and ? are special, since names hold brackets.
func Matcher(globs []string) func(Test) bool {
	var choices []string
	for _, glob := range globs {
		spellings := []string{glob}
		if file, name, ok := strings.Cut(glob, joint); ok {
			spellings = append(spellings, strings.TrimSuffix(file, path.Ext(file))+joint+name)
		} else if strings.Contains(glob, "/") {
			spellings = append(spellings, strings.TrimSuffix(glob, path.Ext(glob))+joint+"*")
		}
		for _, spelling := range spellings {
			choices = append(choices, strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(fold(printable(spelling)))))
		}
	}
	if len(choices) == 0 {
		return func(Test) bool { return false }
	}
	re := regexp.MustCompile(`(^|\.)(` + strings.Join(choices, "|") + `)($|[.\[])`)
	return func(t Test) bool { return re.MatchString(fold(t.Name)) }
}

// MentionedIn reports whether text holds the test's own name, or is part of its name.
func (t Test) MentionedIn(text string) bool {
	return text != "" && (t.own() != "" && strings.Contains(text, t.own()) || strings.Contains(t.Name, text))
}

// Under reports whether the test is a case of another, as "test_add (n=1)" is of "test_add".
func (t Test) Under(parents List) bool {
	name, _, found := strings.Cut(t.Name, " (")
	return found && parents.Has(name)
}

// Within reports whether the test is known to belong to one of the files or places.
func (t Test) Within(files []string) bool {
	place, name := "."+fold(t.Place()), "."+fold(t.Name)+"."
	return t.place > 0 && slices.ContainsFunc(files, func(file string) bool {
		stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
		return file == t.Place() || strings.HasPrefix(name, "."+fold(file)+".") ||
			strings.Contains(name, "."+fold(stem)+".") || strings.HasSuffix(place, "."+fold(path.Dir(file)))
	})
}
