package verify

import "regexp"

// How comments are written, so that documentation in source files is told from code. In a file of
// any other kind, all is code. The effect git.changes explains each field.
Settings: proof: comments: {
	[string]: {
		files: [...string]
		comments:    regexp.Valid
		texts?:      regexp.Valid
		directives?: regexp.Valid
	}

	let block = #"/\*(?:[^*]|\*+[^*/])*\*+/"#
	let quoted = #""(?:[^"\\\n]|\\(?s:.))*"|'(?:[^'\\\n]|\\(?s:.))*'"#
	go: {
		files: *["**/*.go"] | _
		comments:   #"//.*|\#(block)"#
		texts:      #"\#(quoted)|`[^`]*`"#
		directives: #"//(?:[a-z]+:\S|line |export |nolint| *\+build).*|(?:\#(block)|(?://.*\n)+)\s*import "C""#
	}
	rust: {
		files: *["**/*.rs"] | _
		comments: #"//.*|\#(block)"#
		texts:    _rustTexts
	}
	javascript: {
		files: *["**/*.{js,cjs,mjs,ts,cts,mts}"] | _
		// Straight after other text, the slashes may be part of a regular expression.
		comments:   #"(?m:^|[ \t])(//.*|\#(block))"#
		texts:      #"\#(quoted)|`(?:[^`\\]|\\(?s:.))*`"#
		directives: #"(?m:^|[ \t])(?:///|//|/\*)[ \t]*(?:[@#<]|eslint|prettier|biome|webpack|istanbul|[cv]8 ).*"#
	}
	python: {
		let long = #"(?s:"{3}(?:[^\\]|\\.)*?"{3}|'{3}(?:[^\\]|\\.)*?'{3})"#
		let heading = #"[ \t]*(?:(?:async def|def|class) |\)).*:\s+"#
		files: *["**/*.{py,pyi}"] | _
		// A docstring follows a heading, or starts a line and continues no expression.
		comments:   #"(?m:^)(?:\#(heading))?(r?\#(long))|#.*"#
		texts:      #"(?:[(\[,+%\\]\s*r?)?\#(long)|\#(quoted)"#
		directives: #"#(?:!|[ \t]*(?:type:|noqa|pragma|pylint:|ruff:|fmt:|-\*-)).*"#
	}
}

_rustTexts: ###"(?s:r##".*?"##|r#".*?"#|\br"[^"]*"|"(?:[^"\\]|\\.)*")|'(?:[^'\\]|\\[^']*|\\')'"###
