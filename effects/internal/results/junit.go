package results

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
)

// A suite is an open testsuite element.
type suite struct {
	name   string
	failed bool // it says so, though perhaps of no test in it
	before int  // the failures that came before it
}

type junit struct {
	*Reader
	suites []suite
	place  string
	test   *result // the open testcase

	failures int
}

func (r *Reader) readJUnit(text io.Reader) error {
	dec := xml.NewDecoder(text)
	// The text has been decoded already, whatever it declares.
	dec.CharsetReader = func(_ string, in io.Reader) (io.Reader, error) { return in, nil }
	j, rooted := junit{Reader: r}, false
	for {
		token, err := dec.Token()
		if err == io.EOF && rooted {
			return nil
		} else if err == io.EOF {
			return errors.New("it has no test suite")
		} else if err != nil {
			return err
		}
		switch element := token.(type) {
		case xml.StartElement:
			if name := element.Name.Local; !rooted && name != "testsuites" && name != "testsuite" {
				return fmt.Errorf("it starts with <%s>, and JUnit XML with <testsuites> or <testsuite>", name)
			}
			rooted = true
			j.open(element)
		case xml.EndElement:
			j.close(element.Name.Local)
		}
	}
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (j *junit) open(e xml.StartElement) {
	switch name := e.Name.Local; {
	case name == "testsuite" || name == "testsuites":
		counts := attribute(e, "failures") + attribute(e, "errors")
		j.suites = append(j.suites, suite{attribute(e, "name"), strings.Trim(counts, "0") != "", j.failures})
	case len(j.suites) == 0:
	case name == "testcase":
		j.test = &result{name: attribute(e, "name")}
		j.place = cmp.Or(attribute(e, "classname"), attribute(e, "file"), j.suites[len(j.suites)-1].name)
		if status := attribute(e, "status"); status == "notrun" || status == "skipped" || status == "disabled" {
			j.test.status = Skipped
		}
	case name == "skipped" && j.test != nil:
		j.test.status = Skipped
	case name == "failure" || name == "error":
		j.fail(e)
	}
}

func (j *junit) fail(e xml.StartElement) {
	if j.test == nil {
		j.suites[len(j.suites)-1].failed = true
		return
	}
	j.failures++
	switch {
	case j.test.name == j.place || attribute(e, "message") == "collection failure": // a file that did not load
		j.place, j.test.name, j.test.status = cmp.Or(j.test.name, j.place), "", Broken
	case j.test.status == Passed || e.Name.Local == "error": // one that is yet to do is skipped, and fails
		j.test.status = Failed
	}
}

func (j *junit) close(name string) {
	switch {
	case name == "testcase" && j.test != nil:
		if j.test.name == "" && j.test.status == Passed { // it was interrupted
			j.test.status = Broken
		}
		j.add(j.place, j.test.name, j.test.status)
		j.test = nil
	case name == "testsuite" || name == "testsuites":
		last := j.suites[len(j.suites)-1]
		if last.failed && last.before == j.failures {
			j.add(last.name, "", Broken)
			j.failures++
		}
		j.suites = j.suites[:len(j.suites)-1]
	}
}
