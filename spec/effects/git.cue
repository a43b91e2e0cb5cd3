package effects

// A set of files, named from the top of a checkout.
#Paths: {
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
	// More sets, whose files are in this one too.
	any?: [...{globs?: [...string], except?: [...string], spare?: [...string]}]
}

// Says what a folder is to git. A missing folder, or one outside any checkout, is a result.
effect: "git.checkout": {
	with: {
		// Default: run.dir.
		dir?: string
		// Whether to list the uncommitted files.
		uncommitted?: bool
		// A branch whose checkout to find.
		holder?: string
	}
	out: {
		// Whether anything is at dir.
		exists: bool
		// Why dir is not in a usable checkout, or "". If set, the fields below are empty.
		problem: string
		// The top of the checkout, with symbolic links resolved, and whether dir is that top.
		root: string
		top:  bool
		// The main checkout. Two checkouts of one repository have the same. In a bare repository
		// it is the worktree of the default branch, or else the oldest.
		main: string
		// The branch ("" if detached) and commit ("" before the first) of this checkout.
		branch: string
		head:   string
		// The same for the main checkout.
		main_branch: string
		main_head:   string
		// An unfinished "merge", "rebase", "cherry-pick" or "revert", or "".
		busy: string
		// The submodules that are not checked out, on one line. Absent if there are none, like the rest.
		empty?: string
		// The first uncommitted files, on one line.
		uncommitted?: string
		// The checkout that has the branch which was asked for.
		holder?: string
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

// Looks for commits by their subjects.
effect: "git.subjects": {
	with: {
		// Default: run.dir.
		dir?: string
		// Whose history is searched.
		commit!: string
		among!: [...string]
	}
	out: {
		// Those of among that are the whole subject of a commit.
		found: [...string]
	}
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
