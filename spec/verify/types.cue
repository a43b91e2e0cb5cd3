package verify

// A mode for changes that no failing test can show, such as a dependency bump. It is the cheap way
// round red, so a lifecycle must ask for it: modes: stays_green: stages: [verify.Done].
Done: {
	name:     "done"
	instruct: "Make the change. The suite must still pass."
	run: ["check", "oracle"]
	differ: ["tests", "source"]
	needs: ["anything"]
}

// Documentation, unless it is a fixture.
Docs: [
	"**/*.{md,markdown,mdx,rst,adoc,asciidoc}", "**/man/**/*.[1-9]",
	"**/{README,CHANGELOG,CHANGES,NEWS,CONTRIBUTING,AUTHORS,LICENSE,COPYING,NOTICE}{,.txt}",
	"**/{doc,docs}/**/*.{html,css,png,jpg,jpeg,gif,svg,webp,pdf}", "**/{doc,docs}/**/*.txt",
]
