package verify

import "regexp"

// How clean checkouts are kept warm. The effect check explains each field.
Settings: proof: {
	// Their folder, from the main checkout. Default: that of the worktrees, unless it is inside
	// the main checkout, whose files a runner would find by looking upwards; else the temporary folder.
	checkouts: *"" | string

	caches: *[
		"**/target/{debug,release}/{deps,.fingerprint,build,incremental}", "**/.mypy_cache", "**/node_modules/.cache",
	] | [...string]
	installers: *[
		#"^(npm (ci|install|i)|(pnpm|yarn|bun) install|yarn)( -\S+)*$"#,
		#"^(go mod download|cargo fetch)( -\S+)*$"#,
	] | [...regexp.Valid]
	// Scripts with which an installer builds the project's own code.
	builds: *#""(preinstall|install|postinstall|prepare|prepublish|workspaces)"\s*:"# | regexp.Valid
}

// The ignored files that a clean checkout borrows when there is no setup.
Carry: ["**/node_modules", "**/.venv", "venv", "vendor", "**/.env*"]
