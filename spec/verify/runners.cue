package verify

import "regexp"

// What is known of test runners. A list in a policy file replaces the default.
Settings: {
	// The limit for each command.
	timeout: *"30m" | =~"^([0-9.]+(ms|s|m|h))+$"

	// Tests and fixtures.
	tests: *[
		"**/{test,tests,testdata,__tests__,__snapshots__,fixtures}/**",
		"**/{test,tests}.*", "**/test_*", "**/*_{test,spec}.*", "**/*.{test,spec}.*",
		"**/*{Test,Tests}.{java,kt,scala,cs,php,swift}", "**/conftest.py", "**/*.bats",
	] | [...string]

	// Files that are never work, even where git does not ignore them.
	ignore: *["**/__pycache__/**", "**/.DS_Store"] | [...string]
	// Ignored files that go with a worktree. Any others are moved to the run's folder.
	disposable: *["**/{node_modules,__pycache__,.pytest_cache,.venv}/**", "target"] | [...string]

	// A pass does not count if a line of its output matches no_tests and none matches some_tests.
	// A pattern that starts with ^ is tried far faster on its own than as one of several alternatives.
	no_tests: *[
		#"\[no test files\]|no tests to run"#, #"^\s+\S+\s+coverage: 0\.0%"#,
		#"no tests ran|collected 0 items|\b\d+ (skipped|deselected)\b"#, #"^Ran 0 tests"#,
		#"No tests found|No test files found"#, #"^\s*0 passing"#, #"^(#|ℹ) pass 0$"#,
		#"^running 0 tests"#,
	] | [...regexp.Valid]
	some_tests: *[
		#"^ok\s.*[^\]]$"#, #"^\s*--- PASS"#, #"Action":"pass".*"Test":"#,
		#"\b[1-9]\d* (passed|passing)"#, #"^Ran [1-9]"#, #"^(#|ℹ) pass [1-9]"#, #"^running [1-9]"#,
	] | [...regexp.Valid]

	// The first group of each names a failing test.
	failures: *[
		#"^\s*--- FAIL: (\S+)"#,
		#"^FAIL\s+(\S+) \[(?:build|setup) failed\]"#,
		#"^(?:FAILED|ERROR) (\S+\.py\S*)"#,
		#"^test (\S+) \.\.\. FAILED"#,
		#"^\s*● (.+ › .+)$"#,
	] | [...regexp.Valid]

	// How to find the scripts that a command runs; see the effect shell.programs.
	scripts: {
		interpreters: *["sh", "bash", "dash", "zsh", "python*", "node", "ruby", "perl", "php"] | [...string]
		wrappers: *["env", "timeout", "nice", "time", "exec", "command"] | [...string]
		reads: [string]: [...string]
		reads: {
			make: *["**/{Makefile,makefile,GNUmakefile}", "**/*.mk"] | _
			just: *["**/{justfile,Justfile,.justfile}"] | _
			npm: *["**/package.json"] | _
			pnpm: *["**/package.json"] | _
			yarn: *["**/package.json"] | _
			pytest: *["**/{pytest.ini,conftest.py}"] | _
			tox: *["**/tox.ini"] | _
		}
	}
}
