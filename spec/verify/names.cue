package verify

import "regexp"

// How commands are run, and asked for the names of their tests. The effect check explains each field.
Settings: proof: {
	// Set for each command, where it is unset. Without CI, some runners watch for changes for ever.
	env: [string]: string
	env: CI:       *"1" | _

	// Commands that judge nothing, and so cannot hide the failure of one before them.
	neutral: *[
		#"^(:|true|exit 0|echo|printf|yes|seq|date|sleep|cd|rm)(\s|$)"#,
		#"^(cat|tee|head|tail|sed|cut|sort|uniq|tr|wc|less|more)(\s|$)"#,
		#"^grep (-\w+ )*-\w*v"#,
	] | [...regexp.Valid]

	names: {
		ask: *true | bool
		// For output that only looks like a list of tests.
		reports_only: *false | bool
		reports: [...string]

		watch: *[
			"GOENV", "GOWORK", "npm_config_node_options", "npm_config_script_shell", "UPDATE_SNAPSHOT",
			"PYTHONPATH", "PYTHONOPTIMIZE", "PYTEST_PLUGINS", "MAKEFILES",
			"RUSTFLAGS", "RUSTDOCFLAGS", "CARGO_ENCODED_RUSTFLAGS", "CARGO_BUILD_RUSTFLAGS", "INSTA_UPDATE",
		] | [...string]
		hollow: *#"["']node:test["']"# | regexp.Valid

		renames: *[
			{match: #" \(line \d+\)"#, with: ""},
			{match: #"0x[0-9a-f]{8,}"#, with: "0x…"},
		] | [...{match: regexp.Valid, with: string}]

		tallies: *[
			#"(?P<passed>\d+) passed"#, #"(?P<passed>\d+) passing"#,
			#"^Ran (?P<total>\d+) test"#, #"^OK \(skipped=(?P<skipped>\d+)"#,
			#"^(?P<total>\d+) examples?, \d+ failures?(?:, (?P<skipped>\d+) pending)?"#,
			#"^OK \((?P<total>\d+) test"#, #"^No tests executed!(?P<total>)"#,
			#"^Tests: (?P<total>\d+), Assertions: (?:.*Skipped: (?P<skipped>\d+))?"#,
		] | [...regexp.Valid]

		runners: [string]: {
			variable: string
			add:      string
			current?: string
			needs?: [...string]
			unless?: regexp.Valid
			reads?: [...string]
			doubt?: regexp.Valid
			noise?: [...string]
		}
		// Cargo names its tests unasked. Jest and Vitest take only flags.
		runners: {
			go: {
				variable: "GOFLAGS"
				// With plain -v, go build and go run would print more; with -json, go vet would exit 0 on findings.
				// Without -count, a warm checkout would replay the pass of a test whose program has changed.
				add:     *"-test.v -count=1" | _
				current: "go env GOFLAGS"
				needs: *["go.mod", "go.work", "*/go.mod", "*/*/go.mod"] | _
				noise: ["=== RUN", "=== PAUSE", "=== CONT", "=== NAME", "--- PASS"]
			}
			"pytest.xml": {
				variable: "PYTEST_ADDOPTS"
				add:      *"--junitxml={report}" | _
				unless:   "--junit-?xml|no:junitxml"
				reads: ["pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini", "Makefile"]
				doubt: "unrecognized arguments: --junitxml"
			}
			// Its JUnit report does not tell a file that crashed from a test that failed.
			"node.tap": {
				variable: "NODE_OPTIONS"
				add:      *("--test-reporter=spec --test-reporter-destination=stdout " +
					"--test-reporter=tap --test-reporter-destination={report}") | _
				unless: "--test-reporter"
				reads: ["package.json", "Makefile"]
				doubt: "--test-reporter"
			}
		}
	}
}
