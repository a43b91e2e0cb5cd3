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
	ticked: string
	// The stages that are on record. One that this program did not write has no tree.
	stages: [string]: {base: string, tree: string, expect: string}
}

states: recalling: {
	doc: "Reads the records of earlier attempts, and checks a bug's diagnosis."
	let bug = vars.task.type == "bug"
	let progress = rune.ReadProgress & {#doc: do.log.out}
	let artifact = progress.publication.artifact_commit
	do: {
		log: {effect: "doc.records", with: path: _files.progress}
		handoff: {effect: "doc.records", with: path: _files.handoff}
		verify: {effect: "doc.records", with: path: _files.verify}
		landing: {effect: "doc.records", with: path: _files.landing}
		decisions: {effect: "doc.records", with: path: (rune.Project & {#root: vars.root}).decisions}
		diagnosed: {
			effect: "git.ancestry"
			when:   bug && progress.diagnosis.diagnosis_commit =~ "^[0-9a-fA-F]{7,64}$"
			with: {
				dir:      vars.root
				ancestor: progress.diagnosis.diagnosis_commit
				commit:   "refs/heads/\(_files.branch)"
			}
		}
		named: {effect: "doc.paths", when: bug, with: files: check: progress.diagnosis.check_file}
	}

	let reviews = [
		_lastBlock & {
			#doc:      do.verify.out
			#path:     _files.verify
			#artifact: artifact
			#key:      "verdict"
			#passes: ["pass"]
			#rejects: ["fail", "unverified"]
		},
		_lastBlock & {
			#doc:      do.landing.out
			#path:     _files.landing
			#artifact: artifact
			#key:      "outcome"
			#passes: ["landed", "not_landed"]
			#rejects: ["reverted", "conflict", "refused", "stuck"]
		},
	]
	let unreadable = [
		for file in [do.log.out, do.handoff.out, do.verify.out, do.landing.out, do.decisions.out]
		if file.exists && !file.ok {file.problem},
		for review in reviews for fault in review.faults {fault},
	]
	let fit = rune.CheckDiagnosis & {
		#diagnosis: progress.diagnosis
		#task:      vars.task
		#files:     do.named.out.lists.check
		#held:      *do.diagnosed.out.holds | false
	}
	let misfits = [if bug for fault in fit.faults {"\(_files.progress): \(fault)"}]

	// A landing follows a pass, so a verdict that is no pass is the newer of the two.
	let rejections = [for review in reviews if review.live {review}]
	let digests = ["", for b in progress.current if (b.tick_files & string) != _|_ {b.tick_files}]
	let mentioned = [_files.verify, _files.landing, _files.handoff]
	next: [
		_block & {
			when:     len(unreadable) > 0
			#blocker: "unreadable-record"
			#why:     unreadable[0]
			#until:   "that file is put right"
		},
		_block & {
			when:     progress.attempt > vars.attempt
			#blocker: "dispatch-input"
			#why:     _superseded
			#until:   "the dispatch has an attempt above \(progress.attempt)"
		},
		_block & {
			when:     len(misfits) > 0
			#blocker: "diagnosis-mismatch"
			#why:     misfits[0]
			#until:   "the last diagnosis is reproduced, has the task's check, and names a commit of \(_files.branch)"
		},
		{
			to: "opening"
			set: diagnosis: *do.diagnosed.out.ancestor | ""
			set: past: {
				published: [if artifact != "" {"\(progress.publication.base_commit)..\(artifact)"}, ""][0]
				finding:  *rejections[0].text | ""
				rejected: *rejections[0].#artifact | ""
				notes: [
					for review in reviews if review.word != "" && review.text != finding {
						"Also read \(review.#path); its last \(review.#key) is \(review.word)."
					},
					for line in (_handedOver & {#doc: do.handoff.out, #progress: progress}).lines {line},
					for line in (_decided & {#doc: do.decisions.out}).lines {line},
					for p in _pointers if !list.Contains(mentioned, p)
					if !strings.HasSuffix(p, "/tasks/\(vars.id).md") {"Also read \(p)"},
				]
				ticks: [for b in progress.current if (b.tick & =~"^[0-9]{1,4}$") != _|_ {strconv.Atoi(b.tick)}]
				ticked: digests[len(digests)-1]
				stages: (_recorded & {#blocks: progress.current}).stages
			}
		},
	]
}

_superseded: "\(_files.progress) holds records of an attempt after \(vars.attempt)"
