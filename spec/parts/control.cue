package parts

import "list"

// The arguments of git.graft for the work with its changed production code destroyed.
_Wreck: {
	#given: _ // job, settings and vars
	#diff:  _
	out: {
		dir:  #given.job.main
		base: #diff.base
		from: #diff.tree
		take: globs: ["**"]
		destroy: {
			paths: list.Concat([#diff.sets.source.paths, #diff.sets.programs.paths])
			except: list.Concat([#given.settings.proof.unread, #given.job.protected])
		}
	}
}

// Says that the check passes all the same.
_Unread: {
	#files: string
	#cures: _
	let other = *#cures.check | "start again"
	out: [
		"the check still passes with \(#files) destroyed, so it shows nothing about them",
		"if the tests load the code from elsewhere, as after an editable install, " +
		"the check or setup must use this checkout",
		"if no test reads these files, pin them down in a characterization first",
		"for another check: \(other)",
	]
}
