package parts

import "list"

// The classes of files, for the sets of git.changes. A test outside the surface is in two.
#Classes: {
	job:  _
	vars: _
	let plain = list.Concat([job.tests, *job.usual | []])
	let configs = *job.configs | []
	let named = *vars.mixed_programs | []
	let both = list.Concat([*job.manifests | [], configs, named])
	let settled = list.Concat([plain, job.source])
	out: {
		outside: {globs: ["**"], except: job.surface}
		tests: {
			globs:  plain
			except: job.source
			any: [{globs: vars.scripts, except: list.Concat([both, job.source])}]
		}
		source: {globs: job.surface, except: list.Concat([plain, vars.scripts, both]), spare: job.source}
		mixed: {globs: both, except: settled}
		// Of the mixed files: the programs, and what can switch tests off.
		programs: {globs: named, except: settled}
		steering: {globs: list.Concat([configs, vars.scripts]), except: list.Concat([named, job.source])}
		// The protected files, and those of them that the surface does not name.
		protected: globs: *job.protected | []
		guarded: {globs: protected.globs, naming: *job.declared | []}
		// What the task's own globs of source and tests may have put in the other class.
		testlike: globs: *job.usual | []
		unusual: {globs: [if len(testlike.globs) > 0 for glob in job.tests {glob}], except: testlike.globs}
		// Tests that the task did not say it would touch.
		foreign: {globs: plain, except: *job.declared | []}
	}
}

// More sets, for a stage that may change anything: what is neither tests nor documentation, and what may not change.
_Prose: {
	#job: _
	let fixtures = ["**/{testdata,fixtures,__snapshots__}/**", "**/requirements*.txt", "**/CMakeLists.txt"]
	out: {
		code: {globs: ["**"], except: list.Concat([#job.docs, #job.tests, #job.usual]), spare: #job.source}
		if #job.only_docs {undocumented: {globs: ["**"], except: #job.docs, spare: fixtures}}
	}
}

// For git.changes: moves a file between the classes source and tests by what has changed in it.
#Inline: {
	settings: _
	out: {languages: [for _, language in settings.proof.inline {language}], code: "source", tests: "tests"}
}

// For git.graft: the files that a stage may change, without any production code that it may not.
#Alone: {
	settings: _
	classes:  _
	stage:    _
	out: {
		take: any: [
			for class in stage.differ {
				for key, globs in classes[class] if key != "any" {(key): globs}
			},
			if list.Contains(stage.differ, "tests") {classes.tests.any[0]},
			{globs: classes.mixed.globs, except: list.Concat([classes.mixed.except, classes.programs.globs])},
		]
		if list.Contains(stage.differ, "tests") {
			inline: {languages: [for _, language in settings.proof.inline {language}], of: classes.source}
		}
	}
}

_className: {tests: "tests and their scripts", source: "production code"}
