// The check with which `machine init --policy` tries a policy. It leaves the first task a warm checkout,
// and the results of its base.
settings: _
main:     string

with: {
	command: settings.oracle
	setup:   settings.setup
	timeout: settings.timeout
	tree:    "HEAD"
	away:    true
	scratch: "\(main).worktrees"
	env:     settings.proof.env
	neutral: settings.proof.neutral
	names:   settings.proof.names
	ignore: globs: settings.ignore
	against: base: "HEAD"
	clean: {
		carry: settings.carry
		tests: settings.tests
		for key in ["manifests", "caches", "installers", "builds"] {(key): settings.proof[key]}
	}
}
