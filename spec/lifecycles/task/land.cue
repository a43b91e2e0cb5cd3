package task

import "github.com/machine/machine/spec/parts"

_remote: settings.land == "push" || settings.land == "pull_request"

// The branch that the work builds on: for git, and for people.
_upstream: [if _remote {"refs/remotes/\(_onto)"}, vars.into][0]
_onto: [if _remote {"\(settings.remote)/\(vars.into)"}, vars.into][0]

// The state that an approval leads to, and the one that follows once the commit has its place.
_approved: [if _remote {"pushing"}, "merging"][0]
_delivered: [if settings.land == "pull_request" {"requesting"}, "cleaning"][0]

_style: [if settings.land == "rebase" {"rebase"}, "either"][0]

// As a hidden field, all of it would be checked at every move of a landing.
let merge = parts.Landing & {
	#job:      _job
	#settings: settings
	#vars:     vars
	#land: {
		commit:  vars.commit
		base:    vars.evidence[vars.proved].base
		message: "Merge \(_branch): \(_title)"
		style:   _style
		retest: ["merged", if settings.always_retest {"forward"}]
		taken: vars.taken
		landed: [if _records {"recording"}, "cleaning"][0]
		conflict: "reworking"
		red:      "reworking"
	}
}

states: {
	if !_remote {merging: merge.merging}
	if settings.land != "push" {
		landed: {
			final: true
			returns: {
				status: "landed"
				branch: vars.into
				commit: [if vars.landing.rebased != _|_ {vars.landing.commit}, vars.commit][0]
				head: *vars.landing.commit | vars.merged_as
				if vars.request != _|_ {request: vars.request.url}
			}
		}
	}
}
