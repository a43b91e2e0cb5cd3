package roi

import "strings"

// Where some work is to be found, and what it is.
#Marker: {
	artifact_refs!: #Texts
	"summary"!:     #Text
}

// A reference names a file if it has a slash or an extension and no space, colon or #.
_statRefs: {
	#refs:  _
	effect: "file.stat"
	with: {dir: vars.root, paths: [for ref in #refs if ref !~ "[\\s:#]" && ref =~ "/|\\.[A-Za-z]\\w*$" {ref}]}
}

// The files in the result #stat of _statRefs that hold nothing.
_absent: {
	#stat: _
	let faults = [
		for f in #stat.files for fault in [if !f.exists {"missing"}, if f.blank {"empty"}] {"\(f.path) is \(fault)"},
	]
	any:  len(faults) > 0
	text: "\(strings.Join(faults, ", ")); write it first, or name what is not a file as a URL or KIND:NAME"
}
