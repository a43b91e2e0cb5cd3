package lifecycle

// The path is relative, so that the digest which the seam binds is the same in a repository that has moved.
_statPlan: {effect: "file.stat", with: {dir: vars.root, paths: [vars.plan]}}

// What is wrong with a document that is blank or no file, by its kind.
_flaw: {none: "does not exist", dir: "is a folder", other: "is not a regular file", file: "is empty"}

// The first branch of an event that needs the plan. It takes the result of _statPlan.
_needsPlan: {
	#stat: _
	let file = #stat.files[0]
	when: file.kind != "file" || file.blank
	deny: "\(vars.plan) \(_flaw[file.kind]): restore the plan and step again"
}
