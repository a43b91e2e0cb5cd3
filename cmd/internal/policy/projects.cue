// What `machine init --policy` looks for at the top of a project. Of each kind it takes the first row that fits.
// A project of several kinds runs all their suites, unless a row is whole.
rows: [...#Row]

#Row: {
	kind: string
	// Files or folders that must be there.
	has: [string, ...string]
	// Regular expressions, each of which the text of its file must match.
	holds: [string]: string
	// A shell line that must succeed.
	works: *"" | string

	oracle: string
	setup:  *"" | string
	// Whether this oracle stands for those of the other kinds.
	whole: *false | bool
}

rows: [
	for file in ["GNUmakefile", "makefile", "Makefile"] {
		kind: "make"
		has: [file]
		holds: (file): #"(?m)^\x{feff}?(\S+ +)*test( +\S+)* *:([^=]|$)"#
		oracle: "make test"
		whole:  true
	},

	{kind: "go", has: ["go.mod"], oracle: "go test ./..."},

	{
		kind: "rust"
		has: ["Cargo.toml"]
		holds: "Cargo.toml": #"(?m)^\[workspace\]"#
		oracle: "cargo test --workspace --no-fail-fast"
	},
	{kind: "rust", has: ["Cargo.toml"], oracle: "cargo test --no-fail-fast"},

	for manager in _nodeManagers for runner in _nodeRunners {
		kind: "node"
		has: ["package.json", manager.file]
		holds: "package.json": "(?s)\(manager.holds).*\(runner.script)|\(runner.script).*\(manager.holds)"
		setup: manager.setup
		if runner.flags == "" {oracle: manager.test}

		// The flags vanish for someone who runs the line by hand.
		if runner.flags != "" {oracle: "\(manager.test)\(manager.dashes) ${MACHINE_REPORTS:+\(runner.flags)}"}
	},

	for manager in _pythonManagers for mark in _pytestMarks {
		kind: "python"
		has: ["pyproject.toml", manager.file, mark.file]
		holds: (mark.file): mark.holds
		oracle: "\(manager.run) pytest"
		setup:  manager.setup
	},
	for manager in _pythonManagers for suite in _unittestSuites {
		kind: "python"
		has: ["pyproject.toml", manager.file, suite.file]
		oracle: "\(manager.run) python -m \(suite.run)"
		setup:  manager.setup
	},

	// PYTHONPATH keeps an editable install from standing in for the checkout.
	for file in ["pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "requirements.txt"]
	for layout in [{file: "src", path: "PYTHONPATH=src "}, {file: ".", path: ""}]
	for python in [{file: ".venv", run: #""${MACHINE_MAIN:-.}/.venv/bin/python""#}, {file: ".", run: "python3"}]
	for suite in [{file: ".", run: "pytest", needs: "pytest"}, for s in _unittestSuites {s, needs: "unittest"}] {
		kind: "python"
		has: [file, layout.file, python.file, suite.file]
		works:  "\(python.run) -c 'import \(suite.needs)'"
		oracle: "\(layout.path)\(python.run) -m \(suite.run)"
	},
]

_nodeManagers: [...{holds: *"" | string, dashes: *"" | string, ...}]
_nodeManagers: [
	{file: "pnpm-lock.yaml", test: "pnpm test", setup: "pnpm install --frozen-lockfile"},
	{file: "yarn.lock", test: "yarn test", setup: "yarn install --frozen-lockfile"},
	{file: "package-lock.json", test: "npm test", dashes: " --", setup: "npm ci"},
	{file: ".", holds: #"ependencies"\s*:"#, test: "npm test", dashes: " --", setup: "npm install --no-package-lock"},
	{file: ".", test: "npm test", dashes: " --", setup: ""},
]

// Flags go to the last command of the script.
_nodeRunners: [
	for program, more in {
		jest:   #"--json --outputFile="$MACHINE_REPORTS/jest.json""#
		vitest: #"--reporter=default --reporter=junit --outputFile.junit="$MACHINE_REPORTS/vitest.xml""#
	} {
		script: #""test"\s*:\s*"(?:(?:[^"\\]|\\.)*[ /])?\#(program)(?:\.js)?(?: (?:[^"\\&|;]|\\.)*)?""#
		flags:  more
	},
	// The script that npm init writes only fails.
	{script: #""test"\s*:\s*"(?:[^e"]|e[^c]|echo [^\\])"#, flags: ""},
]

_pythonManagers: [
	{file: "uv.lock", run: "uv run", setup: "uv sync --locked"},
	{file: "poetry.lock", run: "poetry run", setup: "poetry install"},
]
_pytestMarks: [{file: "pyproject.toml", holds: "pytest"}, {file: "pytest.ini", holds: ""}]
_unittestSuites: [
	{file: "tests/__init__.py", run: "unittest discover -v"},
	{file: "tests", run: "unittest discover -v -s tests"},
	{file: ".", run: "unittest discover -v"},
]
