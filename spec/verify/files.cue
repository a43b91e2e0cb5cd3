package verify

import "regexp"

// What is known of the files that are neither plain tests nor plain production code.
Settings: proof: {
	// Mixed files, which may change at any stage. Those in configs can switch tests off,
	// so they are frozen like tests where a runner gives no names.
	manifests: *[
		"**/go.{mod,sum,work,work.sum}", "**/Cargo.{toml,lock}",
		"**/{package.json,package-lock.json,npm-shrinkwrap.json,yarn.lock,pnpm-lock.yaml,bun.lock,bun.lockb}",
		"**/{pyproject.toml,setup.cfg,requirements*.txt,uv.lock,poetry.lock,Pipfile,Pipfile.lock}",
		"**/{Gemfile,Gemfile.lock,composer.json,composer.lock,pom.xml,build.gradle,build.gradle.kts}",
	] | [...string]
	configs: *[
		"**/{jest,vitest,vite,playwright,ava}.config.*", "**/vitest.workspace.*", "**/.mocharc*",
		"**/{pytest.ini,.pytest.ini,tox.ini,.rspec,phpunit.xml*}", "**/.cargo/config{,.toml}",
	] | [...string]

	// Source files that hold their own tests. The effect git.changes explains each field.
	inline: [string]: {
		files: [...string]
		opens:     regexp.Valid
		members?:  regexp.Valid
		texts?:    regexp.Valid
		comments?: regexp.Valid
		links?:    regexp.Valid
		examples?: regexp.Valid
	}
	inline: rust: {
		files: *["**/*.rs"] | _
		// The attributes before it belong to the region: one of them could switch it off.
		opens: #"(?:#!?\[[^\[\]]*\]\s*)*"# +
			#"#\[(?:cfg\((?:test|all\((?:[^\[\]]*,\s*)?test\b[^\[\]]*)\)|(?:\w+::)?test\b[^\[\]]*)\]"#
		// A field, a variant or an arm of a match.
		members:  #"\s*(?:#\[[^\[\]]*\]\s*)*(?:pub(?:\([^)]*\))?\s+)?(?:\w+\s*[:,=]|[A-Z]\w*\()"#
		texts:    _rustTexts
		comments: #"//.*|(?s:/\*.*?\*/)"#
		links:    #"(?:pub(?:\([^)]*\))? )?mod \w+;"#
		examples: #"//[/!] *```.*\n(?:[ \t]*//[/!].*\n)*?[ \t]*//[/!] *```"#
	}

	// Paths of files in tests that hold no test themselves.
	fixtures: *#"(^|/)(testdata|fixtures|__snapshots__|conftest\.py|__init__\.py)(/|$)"# | regexp.Valid

	// Documentation and configuration, which the control leaves alone.
	unread: *[
		"**/*.{md,mdx,rst,txt,adoc,png,jpg,gif,svg,json,yaml,yml,toml,ini,cfg,conf,xml,properties}",
		"**/{doc,docs}/**", "**/{LICENSE,NOTICE,README,CHANGELOG,Dockerfile}*", "**/.*",
	] | [...string]

	// The first group of each is a path in a manifest. The gate names one that leaves the repository.
	paths: *[
		#"=>\s*"?([./~][^\s"]*)"#, #"(?m)^\s*(?:use\s+|-e\s+)?((?:\.\.|/[^/\s])\S*)"#,
		#"\b(?:file|link|portal):(?://)?([^"\s]+)"#, #"\bpath\s*[=:]\s*["']([^"']+)"#,
	] | [...regexp.Valid]
}

// Files that only a surface which names them can change: this policy, CI, agents' settings and git hooks.
Protected: [
	".machine", ".github", ".gitlab-ci.yml", ".circleci", ".buildkite", ".travis.yml", "azure-pipelines.yml",
	"bitbucket-pipelines.yml", "Jenkinsfile", ".ci", ".claude", ".codex", ".gemini", ".agents", ".mcp.json",
	".opencode", "opencode.json", "opencode.jsonc", ".husky", ".githooks", ".pre-commit-config.yaml", "lefthook.yml",
]
