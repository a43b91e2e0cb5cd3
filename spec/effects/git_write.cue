package effects

// Makes sure that a worktree is at a path, on a branch. It creates the branch or attaches it,
// restores a worktree that was deleted by hand, and repairs the links of one that was moved.
effect: "git.worktree": {
	with: {
		// Any checkout of the repository. Default: run.dir.
		dir?: string
		// Relative to the main checkout. A path inside it is added to info/exclude.
		path!:   string
		branch!: string
		// Where a new branch starts. Default: HEAD of the main checkout.
		base?: string
		// Make it a problem if the branch or the worktree already exists.
		fresh?: bool
		// A tree whose files a new worktree starts with, uncommitted.
		files?: string
		// Make no worktree: put the checkout at path on the new branch, with its uncommitted work.
		borrow?: bool
	}
	out: {
		// Why nothing was done, or "": the path holds something else, the branch is checked
		// out elsewhere, or its name is not valid.
		problem: string
		// The absolute path, with symbolic links resolved.
		path: string
		head: string
		// Whether this effect made the folder or borrowed it, which then needs setting up.
		created: bool
		// True if it has a .gitmodules, and else absent.
		submodules?: bool
	}
}

// Commits exactly one tree on the branch of a checkout, whose files it leaves alone.
// The pre-commit, prepare-commit-msg and commit-msg hooks run, and commit.gpgSign is obeyed.
// Without history, if HEAD already has the tree, that is the commit.
effect: "git.commit": {
	with: {
		// Default: run.dir.
		dir?:     string
		tree!:    string
		message!: string
		// The branch that dir must be on. Default: any.
		branch?: string
		// Files that a hook may change.
		ignore?: #Paths
		// A base commit. If commits after it touch a file that tree has as in the base, one commit
		// replaces them, so that file stays out of the history. They are kept under refs/machine/.
		// The same goes if one of them is discarded work that was taken up.
		tidy?: string
		// With tidy. "squash": one new commit always replaces them. It keeps their authors, and takes the
		// message of made, or of a single commit that holds the whole work. "keep": they stay.
		history?: "squash" | "keep"
		// With history: give the commit this message in any case.
		insist?: bool
		// With history: made, from an earlier result. That commit is replaced if there is more to commit.
		made?: string
		// With made: deferred, from that result. The hooks then run on that commit, and replace it if they
		// change its message.
		deferred?: bool
		// A duration, for each hook. Default: no limit.
		timeout?: #Duration
	}
	out: {
		// Why nothing was committed, or "": a hook refused or changed files, or dir is off branch.
		problem: string
		commit:  string
		// Its message, as the hooks or the worker left it.
		message: string
		// With history: the commit again, unless it is the worker's own. Absent otherwise, like the rest.
		made?: string
		// How many commits were squashed without lending their message.
		replaced?: int
		// With "keep": the id and message of each commit; the files with lines that only they have;
		// and whether some were made elsewhere, though the repository has hooks or signing.
		commits?: [...string]
		strays?:   string
		unhooked?: bool
		// Present if the repository's hooks have yet to see the commit, since the caller's environment
		// turns them off.
		deferred?: bool
	}
}

// Works out what a branch would become if a commit were merged into it.
// No checkout or branch changes; a merge commit is kept under refs/machine/.
effect: "git.merge": {
	with: {
		// Default: run.dir.
		dir?: string
		// A local branch, or a remote's as refs/remotes/REMOTE/BRANCH.
		branch!:  string
		commit!:  string
		message!: string
		// The commit that the work was compared with. The branch must still hold it.
		base?: string
		// Make no merge commit: only say how the merge would go.
		dry?: bool
		// "merge" runs the message's hooks, and makes no merge commit where git's configuration forbids one.
		// "rebase" makes the commits anew, in a line. "either" rebases only where it may not merge.
		style?: "merge" | "rebase" | "either"
		// A message to try if a hook refuses the first, and a limit for each hook.
		fallback?: string
		timeout?:  #Duration
		// The files that the work may change.
		within?: #Paths
		// The checkout in which it was made.
		worktree?: string
	}
	out: {
		// "forward": the branch can fast-forward to the commit. "merged": it takes new commits.
		// "contained": it holds the commit already. "rewound": it has lost base, which a merge
		// would bring back.
		status: "forward" | "merged" | "contained" | "conflict" | "rewound"
		// Where the branch is now.
		onto: string
		// What it would become, and that commit's tree; "" for a conflict or a rewound branch.
		commit: string
		tree:   string
		conflicts: {paths: [...string], text: string}
		// Why a style has made it a conflict. Absent if it has not, like the rest.
		problem?: string
		rebased?: bool
		// Whether the branch's files would stay as they are.
		empty?: bool
		// With within: other files that it would change, as the branch has moved them; on one line.
		outside?: string
		// With worktree: the submodules whose new commit is only there, on one line.
		unpublished?: string
	}
}

// Fast-forwards a branch from one commit to another, with the checkout that has it, if any.
// Other uncommitted work there stays as it is. If git stops half-way, or is killed, what it wrote is put back.
effect: "git.land": {
	with: {
		// Default: run.dir.
		dir?:    string
		branch!: string
		from!:   string
		to!:     string
		// A tree of uncommitted work that to was made from. Files that are still as in it are replaced.
		taken?: string
	}
	out: {
		// "landed": the branch holds to. "moved": it is not at from. "blocked": something in its
		// checkout is in the way. Only "landed" changes anything.
		status: "landed" | "moved" | "blocked"
		// What is in the way, or "".
		problem: string
		// Where the branch is now.
		head: string
	}
}

// Removes a worktree and its branch, and loses nothing. Files that git ignores move to a folder
// of the run. Work that has not landed stops the removal, or with discard is saved first.
effect: "git.cleanup": {
	with: {
		// Another checkout of the repository. Default: run.dir.
		dir?:    string
		path!:   string
		branch!: string
		// The branch that holds the landed work. Without it, no commit counts as landed.
		into?: string
		// Save unlanded work as a commit under refs/machine/, and go on.
		discard?: bool
		// Leave the branch at this commit instead of deleting it.
		rewind?: string
		// A commit that counts as landed, having been rebased or squashed. It is kept under refs/machine/.
		landed?: string
		// Files that are not work. New ones are treated as those that git ignores.
		ignore?: #Paths
		// Globs of ignored files and folders that are deleted instead of moved.
		disposable?: [...string]
		// For a borrowed checkout, which stays: the branch to return it to, or "" for the commit of into.
		back?: string
	}
	out: {
		// Why the worktree or the branch is still there, or "".
		problem: string
		// Whether the worktree is gone, and whether the branch is gone or rewound.
		removed:        bool
		branch_removed: bool
		// The ref of the discarded work, or "".
		saved: string
		// The folder that holds the ignored files, or "".
		leftovers: string
	}
}
