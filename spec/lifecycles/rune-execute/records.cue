package execute

import (
	"list"
	"regexp"
	"strconv"
	"strings"

	"github.com/machine/machine/spec/rune"
)

// What each kind of record means to this attempt. #doc is the result of doc.records.

// The last block of a verify or landing record.
_lastBlock: {
	#doc:      _
	#path:     string
	#key:      string
	#artifact: string
	#passes: [...string]
	#rejects: [...string]

	let blocks = [{}, for b in #doc.blocks if b.fields[#key] != _|_ || b.name == "attempt" {b.fields}]
	let last = blocks[len(blocks)-1]
	let texts = rune.Texts & {#from: last, #keys: [#key, "artifact_commit"]}
	word: (rune.Word & {#of: texts[#key]}).word

	let written = len(blocks) > 1 || len([for b in #doc.blocks if len(b.fields)+len(b.notes) > 0 {b}]) > 0
	let legal = list.Concat([#passes, #rejects])
	faults: [
		if written && !list.Contains(legal, word) {
			"\(#path): the last \(#key) is \"\(word)\", which is none of \(strings.Join(legal, ", "))"
		},
	]

	// A later publication has answered a rejection of another commit.
	let same = (rune.SameCommit & {#a: #artifact, #b: texts.artifact_commit}).same
	live: list.Contains(#rejects, word) && (same || #artifact == "" || texts.artifact_commit == "")
	text: strings.Join([
		"Fix this first, from \(#path):",
		for key, value in last
		if key !~ "^(.*_commit|remediation|root_cause_followup|verification|merged|rolled_back_to)$" {
			"  \(key): \(strings.Replace((_clip & {#value: value}).text, "\n", "\n    ", -1))"
		},
		if word == "conflict" || word == "reverted" {
			"Run `git merge \(vars.into)` in the worktree and commit the merge. Never rebase."
		},
	], "\n")
}

// The handoff, unless a publication came after it.
_handedOver: {
	#doc:      _
	#progress: _

	let handoff = rune.Texts & {
		#from: #doc.last
		#keys: ["attempt", "reason", "resume_at", "what_surprised_me", "next"]
	}
	let published = #progress.publication.attempt
	stale: *false | bool
	if handoff.attempt =~ "^[0-9]{1,9}$" && published =~ "^[0-9]{1,9}$" {
		stale: strconv.Atoi(handoff.attempt) < strconv.Atoi(published)
	}
	lines: [
		if #doc.exists && !stale {"Read the handoff, \(_files.handoff):"},
		if !stale for key, value in handoff if key != "attempt" && value != "" && value != "nothing" {
			"  \(key): \((_clip & {#value: value}).text)"
		},
	]
}

// The answers to this task's questions.
_decided: {
	#doc: _
	lines: [
		for b in #doc.blocks
		let decision = rune.Texts & {#from: b.fields, #keys: ["source", "status", "decided"]}
		if strings.HasPrefix(decision.source, "\(vars.id)/") && decision.status =~ "^(?i)decided" {
			"Decided, \(b.heading): \(decision.decided)"
		},
	]
}

// The last record of each stage of the task's mode.
_recorded: {
	#blocks: _
	stages: {
		for s in _stages
		let found = [for block in #blocks if (block[s.name] & =~"^(?i)[*]*confirmed") != _|_ {block}]
		if len(found) > 0 {
			let keys = {base: "\(s.name)_base", tree: "\(s.name)_tree", expect: "\(s.name)_expect"}
			let record = rune.Texts & {#from: found[len(found)-1], #keys: [for key in keys {key}]}
			(s.name): {for field, key in keys {(field): record[key]}}
		}
	}
}

// The first 600 characters of a record's value.
_clip: {
	#value: _
	text: regexp.ReplaceAll("(?s)^(.{600}).+", (rune.Text & {#of: #value}).text, "${1}…")
}
