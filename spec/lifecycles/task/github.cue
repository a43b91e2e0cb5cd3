package task

// Defines api, which takes a path under the request's repository.
_api: #"""
	url=${MACHINE_REQUEST#*://}; repo=${url#*/}; number=${url##*/}
	api() { path=$1; shift; gh api --hostname "${url%%/*}" "repos/${repo%/pull/*}/$path" "$@"; }

	"""#

// The default of settings.forge: GitHub, through gh.
_github: {
	// Of several remotes, gh would pick its own.
	open: #"""
		test "$(git remote | wc -l)" -eq 1 || export GH_REPO="${GH_REPO:-$(git remote get-url -- "$MACHINE_REMOTE")}"
		url=$(gh pr view "$MACHINE_BRANCH" --json state,url --jq 'select(.state == "OPEN").url' 2>/dev/null)
		if test -n "$url"; then echo "$url"; else
		  gh pr create --head "$MACHINE_BRANCH" --base "$MACHINE_INTO" --title="$MACHINE_TITLE" --body-file -
		fi
		"""#

	// `gh pr edit` also asks for projects, which many logins and older versions cannot.
	update: _api + #"api "pulls/$number" -X PATCH -f title="$MACHINE_TITLE" -F body=@- --silent"#

	// Only the last run of a check counts, and the last verdict of a reviewer.
	view: #"""
		gh pr view "$MACHINE_REQUEST" --json state,headRefOid,mergeCommit,mergeStateStatus,statusCheckRollup,reviews \
		--jq '.headRefOid as $head | {
		  state: (.state | ascii_downcase), head: $head, commit: (.mergeCommit.oid // ""),
		  objections: [
		    (.statusCheckRollup // [] | group_by([.workflowName, .name, .context])[] | max_by(.startedAt)
		      | select(.conclusion // .state | test("FAILURE|ERROR|TIMED_OUT"))
		      | (.name // .context) as $name
		      | {id: "\($head) \($name) \(.startedAt)",
		         text: "The check \($name) failed: \(.detailsUrl // .targetUrl)"}),
		    (.reviews // [] | map(select(.state != "COMMENTED" and .state != "PENDING")) | group_by(.author.login)[]
		      | max_by(.submittedAt) | select(.state == "CHANGES_REQUESTED")
		      | {id: "\(.author.login) \(.submittedAt)", text: "\(.author.login) requests changes: \(.body)"}),
		    (select(.mergeStateStatus == "DIRTY") | {id: "\($head) conflict", text: "It conflicts with its base."})
		  ]}'
		"""#

	details: _api + #"""
		api "pulls/$number/comments" --paginate \
		  --jq '.[] | select(.line) | "\(.path):\(.line): \(.user.login): \(.body)"' &&
		api "commits/$MACHINE_COMMIT/check-runs" --paginate --jq '.check_runs[] | select(.conclusion == "failure")
		  | .name as $name | .output | .title, .summary, .text | select(. != null and . != "") | "\($name): \(.)"'
		"""#

	merges: [
		"gh pr merge !-h|--help",
		"gh pr review -a|--approve",
		"gh api */merge*|*mergePullRequest*|*enablePullRequestAutoMerge*|*enqueuePullRequest*",
	]
}
