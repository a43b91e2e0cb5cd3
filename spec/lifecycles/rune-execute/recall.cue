package execute

import (
	"list"
	"strconv"
	"strings"

	"github.com/machine/machine/spec/rune"
)

// What the records say of earlier attempts.
#Past: {
	// The range of the live publication, or "".
	published: string
	// The live rejection and the commit that it is about, or "".
	finding:  string
	rejected: string
	// Other lines for the worker.
	notes: [...string]
	ticks: [...int]
	// The stages that are on record. One that this program did not write has no tree.
	stages: [string]: {base: string, tree: string, expect: string}
}

states: recalling: {
	doc: "Reads the records of earlier attempts, and checks a bug's diagnosis."
	let bug = vars.task.type == "bug"
	let progress = rune.ReadProgress & {#doc: do.log.out}
	let diagnosis = progress.diagnosis
	let artifact = progress.publication.artifact_commit
	do: {
		log: {effect: "doc.records", with: path: _files.progress}
		handoff: {effect: "doc.records", with: path: _files.handoff}
		verify: {effect: "doc.records", with: path: _files.verify}
		landing: {effect: "doc.records", with: path: _files.landing}
		decisions: {effect: "doc.records", with: path: (rune.Project & {#root: vars.root}).decisions}
		named: {effect: "doc.paths", when: bug, with: files: check: diagnosis.check_file}
		diagnosed: {
			effect: "git.ancestry"
			when:   bug && diagnosis.diagnosis_commit =~ "^[0-9a-fA-F]{7,64}$"
			with: {dir: vars.root, ancestor: diagnosis.diagnosis_commit, commit: "refs/heads/\(_files.branch)"}
		}
	}

	_verdict: _lastBlock & {#doc: do.verify.out, #path: _files.verify, #key: "verdict", #artifact: artifact, #passes: ["pass"], #rejects: ["fail", "unverified"]}
	_landing: _lastBlock & {#doc: do.landing.out, #path: _files.landing, #key: "outcome", #artifact: artifact, #passes: ["landed", "not_landed"], #rejects: ["reverted", "conflict", "refused", "stuck"]}
	// A landing follows a pass, so a verdict that is no pass is the newer of the two.
	_live: [for block in [_verdict, _landing] if block.live {block}]

	_unreadable: [
		for record in [do.log.out, do.handoff.out, do.verify.out, do.landing.out, do.decisions.out] if record.exists && !record.ok {record.problem},
		for block in [_verdict, _landing] if block.problem != "" {block.problem},
	]
	_diagnosis: rune.CheckDiagnosis & {
		#diagnosis: diagnosis
		#task:      vars.task
		#files:     do.named.out.lists.check
		#held: [if do.diagnosed.out != _|_ {do.diagnosed.out.holds}, false][0]
	}
	_undiagnosed: [if bug for fault in _diagnosis.faults {"\(_files.progress): \(fault)"}]

	next: [
		{
			when: len(_unreadable) > 0
			to:   "stopping"
			set: stop: _block & {blocker: "unreadable-record", #why: _unreadable[0], #until: "that file is put right"}
		},
		{
			when: progress.attempt > vars.attempt
			to:   "stopping"
			set: stop: _block & {blocker: "dispatch-input", #why: _superseded, #until: "the dispatch has an attempt above \(progress.attempt)"}
		},
		{
			when: len(_undiagnosed) > 0
			to:   "stopping"
			set: stop: _block & {blocker: "diagnosis-mismatch", #why: _undiagnosed[0], #until: "the last diagnosis is reproduced, has the task's check, and names a commit of \(_files.branch)"}
		},
		{
			to: "opening"
			set: {
				"diagnosis": [if bug {do.diagnosed.out.ancestor}, ""][0]
				past: {
					published: [if artifact != "" {"\(progress.publication.base_commit)..\(artifact)"}, ""][0]
					finding: [for block in _live {block.text}, ""][0]
					rejected: [for block in _live {artifact}, ""][0]
					notes: list.Concat([
						[for block in [_verdict, _landing] if block.word != "" && block.text != finding {"Also read \(block.#path); its last \(block.#key) is \(block.word)."}],
						(_handedOver & {#doc: do.handoff.out, #published: progress.publication.attempt}).lines,
						(_decided & {#doc: do.decisions.out}).lines,
						[for p in _pointers if !strings.HasSuffix(p, "/tasks/\(vars.id).md") && !list.Contains([_files.verify, _files.landing, _files.handoff], p) {"Also read \(p)"}],
					])
					ticks: [for block in progress.current if (block.tick & =~"^[0-9]{1,4}$") != _|_ {strconv.Atoi(block.tick)}]
					stages: (_recorded & {#blocks: progress.current}).stages
				}
			}
		},
	]
}

_superseded: "\(_files.progress) holds records of an attempt after \(vars.attempt)"

// The last block of a verify or landing record.
_lastBlock: {
	#doc:      _
	#path:     string
	#key:      string
	#artifact: string
	#passes: [...string]
	#rejects: [...string]

	_blocks: [{}, for b in #doc.blocks if b.fields[#key] != _|_ || b.name == "attempt" {b.fields}]
	_fields: _blocks[len(_blocks)-1]
	_texts: rune.Texts & {#from: _fields, #keys: [#key, "artifact_commit"]}
	_written: len(_blocks) > 1 || len([for b in #doc.blocks if len(b.fields)+len(b.notes) > 0 {b}]) > 0

	word: [for w in strings.Fields(strings.ToLower(_texts[#key])) {strings.Trim(w, "*.,")}, ""][0]
	problem: [
		if _written && !list.Contains(list.Concat([#passes, #rejects]), word) {
			"\(#path): the last \(#key) is \"\(word)\", which is none of \(strings.Join(list.Concat([#passes, #rejects]), ", "))"
		},
		"",
	][0]
	// A later publication has answered a rejection of another commit.
	live: list.Contains(#rejects, word) && (#artifact == "" || _texts.artifact_commit == "" || (rune.SameCommit & {#a: #artifact, #b: _texts.artifact_commit}).same)
	text: strings.Join([
		"Fix this first, from \(#path):",
		for key, value in _fields if key !~ "^(.*_commit|remediation|root_cause_followup|verification|merged|rolled_back_to)$" {
			"  \(key): \(strings.Replace((_clip & {#text: (rune.Text & {#of: value}).text, #most: 600}).text, "\n", "\n    ", -1))"
		},
		if word == "conflict" || word == "reverted" {"Run `git merge \(vars.into)` in the worktree and commit the merge. Never rebase."},
	], "\n")
}

// The handoff, unless a publication came after it.
_handedOver: {
	#doc:       _
	#published: string
	let handoff = rune.Texts & {#from: #doc.last, #keys: ["attempt", "reason", "resume_at", "what_surprised_me", "next"]}
	stale: [if handoff.attempt =~ "^[0-9]{1,9}$" && #published =~ "^[0-9]{1,9}$" {strconv.Atoi(handoff.attempt) < strconv.Atoi(#published)}, false][0]
	lines: [
		if #doc.exists && !stale for line in [
			"Read the handoff, \(_files.handoff):",
			for key, value in handoff if key != "attempt" && value != "" && value != "nothing" {"  \(key): \((_clip & {#text: value, #most: 600}).text)"},
		] {line},
	]
}

// The answers to this task's questions.
_decided: {
	#doc: _
	lines: [
		for b in #doc.blocks
		let decision = rune.Texts & {#from: b.fields, #keys: ["source", "status", "decided"]}
		if strings.HasPrefix(decision.source, "\(vars.id)/") && decision.status =~ "^(?i)decided" {"Decided, \(b.heading): \(decision.decided)"},
	]
}

// The last record of each stage of the task's mode.
_recorded: {
	#blocks: _
	stages: {
		for s in _stages
		let found = [for block in #blocks if (block[s.name] & =~"^(?i)[*]*confirmed") != _|_ {block}]
		if len(found) > 0 {
			let record = rune.Texts & {#from: found[len(found)-1], #keys: [for key in ["base", "tree", "expect"] {"\(s.name)_\(key)"}]}
			(s.name): {for key in ["base", "tree", "expect"] {(key): record["\(s.name)_\(key)"]}}
		}
	}
}

_clip: {
	#text: string
	#most: int
	text: [if len(strings.Runes(#text)) > #most {strings.SliceRunes(#text, 0, #most) + "…"}, #text][0]
}
