package results

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

// readJest reads what jest --json writes, a test at a time.
func (r *Reader) readJest(text io.Reader) error {
	dec, found := json.NewDecoder(text), false
	err := eachField(dec, func(key string) error {
		if key != "testResults" {
			return dec.Decode(new(json.RawMessage))
		}
		found = true
		return within(dec, '[', func() error { return r.readJestFile(dec) })
	})
	if err == nil && !found {
		return errors.New("it has no testResults")
	}
	return err
}

func (r *Reader) readJestFile(dec *json.Decoder) error {
	var name, status string
	var tests []result
	explained := false
	readTest := func() error {
		var t struct {
			AncestorTitles []string
			Title, Status  string
		}
		err := dec.Decode(&t)
		status, known := map[string]Status{"passed": Passed, "failed": Failed}[t.Status]
		if !known {
			status = Skipped
		}
		tests = append(tests, result{strings.Join(append(t.AncestorTitles, t.Title), " > "), status})
		explained = explained || status == Failed
		return err
	}
	err := eachField(dec, func(key string) error {
		switch key {
		case "name":
			return dec.Decode(&name)
		case "status":
			return dec.Decode(&status)
		case "assertionResults":
			return within(dec, '[', readTest)
		}
		return dec.Decode(new(json.RawMessage))
	})
	for _, t := range tests {
		r.add(name, t.name, t.status)
	}
	if status == "failed" && !explained {
		r.add(name, "", Broken)
	}
	return err
}

// eachField calls read with each key of an object, to read its value.
func eachField(dec *json.Decoder, read func(key string) error) error {
	return within(dec, '{', func() error {
		token, err := dec.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		return read(key)
	})
}

// within calls read for each element of an array or object.
func within(dec *json.Decoder, open json.Delim, read func() error) error {
	if token, err := dec.Token(); err != nil {
		return err
	} else if token != open {
		return fmt.Errorf("it lacks a %v at byte %d", open, dec.InputOffset())
	}
	for dec.More() {
		if err := read(); err != nil {
			return err
		}
	}
	_, err := dec.Token()
	return err
}
