// The folders outside a project that its tools must write to, to build and test it.
// Each is for projects that have a file of that name, and is what a shell line prints.
// With sockets, such a project's processes talk to their children through those.
caches: [...{has: string, path: string, sockets: *false | bool}]
caches: [
	{has: "go.mod", path: "go env GOCACHE"},
	{has: "package.json", path: "npm config get cache", sockets: true},
	{has: "pnpm-lock.yaml", path: "pnpm store path"},
	{has: "yarn.lock", path: "yarn cache dir"},
	{has: "uv.lock", path: "uv cache dir"},
	{has: "poetry.lock", path: "poetry config cache-dir"},
]
