package effects

// Lists what differs from a base: committed, staged, unstaged and untracked files, modes and
// links. A rename is both of its paths. The tree is kept under refs/machine/.
effect: "git.changes": {
	with: {
		// Default: run.dir.
		dir?: string
		// The commit to compare with or, without upstream, a tree. Default: HEAD.
		base?: string
		// A branch that the work may have merged or been rebased on. The base moves up to the
		// newest commit that they share, so that branch's own changes are not listed.
		upstream?: string
		// The tree or commit to compare. Default: the fingerprint of dir.
		tree?: string
		// If given, dir must be the top of a checkout on this branch, with no merge or rebase under way.
		branch?: string
		// Files that count as they are in the base.
		ignore?: #Paths
		// Named sets to sort the changed files into. A file may be in several, or none.
		sets?: [string]: #Paths
		// The base and tree of an earlier result.
		since?: {base!: string, tree!: string}
		// Those of finished work, which a new round builds on.
		round?: {base!: string, tree!: string}
		// A file of the set code is in the set tests if its inline tests have changed, and only there
		// if nothing else has.
		inline?: {languages!: [...#Language], code!: string, tests!: string}
		// A file of the set of is in none of those in leave, if only its comments have changed.
		comments?: {languages!: [...#Syntax], of!: string, leave!: [...string]}
		// Globs of files that hold paths, and regular expressions whose first group is one.
		outward?: {files!: [...string], patterns!: [...string]}
		// Sets in which no file may be. A new folder with over 200 such files is listed as "NAME/",
		// and is no part of tree.
		unwanted?: [...string]
		// The most names in any list. Default: all.
		most?: int
		// Files with the SHA-256 that they had when a check made them.
		made?: [string]: string
		// Earlier forms of the work.
		earlier?: [...{base!: string, tree!: string}]
		// Whether to give commit, and so bind a gate to the history too.
		commit?: bool
	}
	out: {
		// Why nothing was compared, or "": a bad glob, a checkout that is gone or off branch,
		// a submodule with uncommitted work. If set, all lists are empty.
		problem: string
		// Whether the problem is that the checkout is gone.
		missing: bool
		base:    string
		head:    string
		tree:    string
		// The same as head, if it was asked for.
		commit?: string
		// Every changed file, sorted.
		paths: [...string]
		// The changed files of each set.
		sets: [string]: #Listing
		// The files of each set that the work has changed after since. Empty without since.
		since: [string]: #Listing
		// With round: the tree of that work on this base, and the files of each set that differ from it.
		round?: {floor: string, sets: [string]: #Listing}
		// Lines added plus lines removed, with a renamed file as both.
		lines: int
		// The diffstat.
		stat: string
		// The files whose inline tests have changed, on one line. Absent if there are none, like the rest.
		inline?: string
		// Those that have lost an example, or have it in another form.
		examples?: string
		// With comments: the files in which nothing else has changed.
		comments?: string
		// With outward: the new links and paths that lead out of the repository, on one line.
		leaving?: string
		// The files in which one of earlier added a line that tree lacks, on one line.
		vanished?: string
		// The files of made that are there and in no unwanted set, by whether they now hold something else.
		edited?: [...string]
		unedited?: [...string]
	}
	binds: ["problem", "base", "tree", "commit"]
}

#Listing: {
	paths: [...string]
	// Those that the older tree lacks.
	added: [...string]
	// Those that the newer tree lacks. Absent if there are none.
	deleted?: [...string]
	// The first 20 on one line, with unusual names quoted and crowded folders as one; "" if there are none.
	text: string
}

// Where source files keep tests. All but files are regular expressions.
#Language: {
	// Globs.
	files!: [...string]
	// What starts a test region, which lasts to the end of the next item.
	opens!: string
	// How an item starts that ends with the first line that ends in a comma.
	members?: string
	// Literals and comments, in which brackets mean nothing.
	texts?:    string
	comments?: string
	// A declaration of another file, which new tests there need.
	links?: string
	// A test in a comment.
	examples?: string
}

// What the comments are in source files. All but files are regular expressions.
#Syntax: {
	// Globs.
	files!: [...string]
	// A comment; or what holds one, with a group for it.
	comments!: string
	// Literals, and comments that a tool acts on. Both are code.
	texts?:      string
	directives?: string
}

// Makes a tree from a base and some of the files of another tree. No checkout changes.
effect: "git.graft": {
	with: {
		// Default: run.dir.
		dir?: string
		// Trees or commits.
		base!: string
		from!: string
		// The files that are as in from, which includes being absent.
		take!: #Paths
		// Other files, of which only the inline tests are as in from.
		inline?: {languages!: [...#Language], of!: #Paths}
		// Files that differ, and are to hold text that no language can parse.
		destroy?: #Paths
	}
	out: {
		tree: string
		// The files that were destroyed, on one line. Absent if there are none.
		destroyed?: string
	}
}
