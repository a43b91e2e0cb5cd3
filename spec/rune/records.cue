package rune

import (
	"encoding/json"
	"list"
	"strconv"
	"strings"
)

// A value of a record as text, whatever its writer made of it.
Text: {
	#of: _
	text: [
		if (#of & string) != _|_ {strings.TrimSpace(#of)},
		if (#of & null) != _|_ {""},
		if (#of & [...string]) != _|_ {strings.Join(#of, "; ")},
		json.Marshal(#of),
	][0]
}

// The given keys of a record as text; "" for one that it lacks.
Texts: {
	#from: _
	#keys: [...string]
	for key in #keys {
		(key): [if #from[key] != _|_ {(Text & {#of: #from[key]}).text}, ""][0]
	}
}

// What a progress file says, from the result of doc.records.
ReadProgress: {
	#doc: _

	// The fields of the last diagnosis, all "" if there is none.
	let diagnoses = [{}, for b in #doc.blocks if b.fields.diagnosis != _|_ {b.fields}]
	diagnosis: Texts & {
		#from: diagnoses[len(diagnoses)-1]
		#keys: ["diagnosis", "check_file", "check_command", "diagnosis_base_commit", "diagnosis_commit"]
	}

	// The fields of the last publication, which is the live one, and how many there are.
	let published = [{}, for b in #doc.blocks if b.fields.artifact_commit != _|_ {b.fields}]
	publication: Texts & {
		#from: published[publications]
		#keys: ["publication", "base_commit", "artifact_commit", "attempt"]
	}
	publications: len(published) - 1

	// The blocks about the work that is there now: those after the last diagnosis or restart.
	let breaks = [-1, for i, b in #doc.blocks if b.fields.diagnosis != _|_ || b.fields.restarted != _|_ {i}]
	current: [for i, b in #doc.blocks if i > breaks[len(breaks)-1] {b.fields}]

	// The highest attempt that has stamped a block, or 0.
	attempt: list.Max([
		0,
		for b in #doc.blocks if (b.fields.attempt & =~"^[0-9]{1,9}$") != _|_ {strconv.Atoi(b.fields.attempt)},
	])
}

// The oracle of rune.yml, from the result of doc.yaml.
ReadOracle: {
	#doc:  _
	#path: string

	// `oracle: none` is short for a status.
	let oracle = [
		if (#doc.value.oracle & {}) != _|_ {#doc.value.oracle},
		if #doc.value.oracle != _|_ {status: #doc.value.oracle},
		{},
	][0]
	let given = Texts & {#from: oracle, #keys: ["command", "status"]}
	let none = given.status =~ "^(?i)none" || given.command =~ "^(?i)none$"

	// "" in degraded mode.
	command: [if none {""}, given.command][0]
	// The tests that may fail.
	known_red: [
		if (oracle.known_red & [...]) != _|_ for name in oracle.known_red {(Text & {#of: name}).text},
		if (oracle.known_red & !~"^(?i)(none|-|—|)$") != _|_ {oracle.known_red},
	]
	// The file and why it cannot be used, or "".
	problem: [
		if !#doc.ok {#doc.problem},
		if !none && command == "" {"\(#path): oracle has no command, and its status is not none"},
		"",
	][0]
}

// Whether two commit ids, either of which may be short, name one commit.
SameCommit: {
	#a: string
	#b: string
	let a = strings.ToLower(#a)
	let b = strings.ToLower(#b)
	same: len(a) >= 7 && len(b) >= 7 && (strings.HasPrefix(a, b) || strings.HasPrefix(b, a))
}

// A value without its markup and remarks, in lower case.
Word: {
	#of: string
	let words = strings.Fields(strings.ToLower(#of))
	word: strings.Trim(*words[0] | "", "*`_.,")
}
