package effects

// A set of files, named from the top of a checkout.
#Paths: {
	#Set

	// More sets, whose files are in this one too.
	any?: [...#Set]
}

#Set: {
	// Globs, where ** crosses folders. A file's own name, or its folder's, matches too.
	globs?: [...string]
	// Exact names. One that ends in "/" is a whole folder.
	paths?: [...string]
	// Globs that take files out of the set.
	except?: [...string]
	// Globs of files that except does not take out.
	spare?: [...string]
	// Globs that take files out of the set only if they name them: if globs matches their own text.
	naming?: [...string]
}

// Says what a folder is to git. A missing folder, or one outside any checkout, is a result.
effect: "git.checkout": {
	with: {
		// Default: run.dir.
		dir?: string
	}
	out: {
		// Whether anything is at dir.
		exists: bool
		// Why dir is not in a usable checkout, or "". If set, the fields below are empty.
		problem: string
		// The top of the checkout, with symbolic links resolved, and whether dir is that top.
		root: string
		top:  bool
		// The main checkout. Two checkouts of one repository have the same.
		main: string
		// The branch ("" if detached) and commit ("" before the first) of this checkout.
		branch: string
		head:   string
		// The same for the main checkout.
		main_branch: string
		main_head:   string
		// An unfinished "merge", "rebase", "cherry-pick" or "revert", or "".
		busy: string
	}
	binds: ["root", "branch", "head"]
}

// Gives the tree that committing everything in a checkout would record.
// It stages nothing, and sees through assume-unchanged and skip-worktree.
effect: "git.fingerprint": {
	with: {
		// Default: run.dir.
		dir?: string
		// Files that count as they are in HEAD.
		ignore?: #Paths
	}
	out: {
		tree: string
		// The commit that is checked out, or "".
		head: string
		// The fingerprints of submodules and nested repositories with work that tree cannot hold.
		nested: [string]: string
		// Whether tree is that of head, and nested is empty.
		clean: bool
	}
	binds: ["tree", "nested"]
}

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
		// Every changed file, sorted.
		paths: [...string]
		// The changed files of each set.
		sets: [string]: #Listing
		// The files of each set that the work has changed after since. Empty without since.
		since: [string]: #Listing
		// Lines added plus lines removed.
		lines: int
		// The diffstat.
		stat: string
	}
	binds: ["problem", "base", "tree"]
}

#Listing: {
	paths: [...string]
	// Those that the older tree lacks.
	added: [...string]
	// The first 100 on one line, with unusual names quoted; "" if there are none.
	text: string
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
	}
	out: tree: string
}

// Relates two commits. A name that is no commit is a result.
effect: "git.ancestry": {
	with: {
		// Default: run.dir.
		dir?: string
		// Commit ids, whole or short, or refs.
		ancestor!: string
		commit!:   string
	}
	out: {
		// Their whole ids, or "" for one that does not exist.
		ancestor: string
		commit:   string
		// Whether commit is ancestor or descends from it.
		holds: bool
		// Their merge base, or "".
		base: string
		// How many commits commit has that ancestor lacks.
		ahead: int
		// Whether their trees differ.
		differs: bool
	}
	binds: ["ancestor", "commit"]
}
