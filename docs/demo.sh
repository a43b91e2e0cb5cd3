#!/bin/sh
# Walks a task up to its gate in a scratch repository. Usage: demo.sh PATH/TO/machine
set -eu
bin=$(cd "$(dirname "$1")" && pwd)
PATH=$bin:$PATH
scratch=$(mktemp -d "${TMPDIR:-/tmp}/machine-demo.XXXXXX")
unset MACHINE_STATE

say() { printf '\n# %s\n' "$1"; }
run() { printf '$ %s\n' "$1" && eval "$1"; }
refused() {
	status=0
	run "$1" 2>&1 || status=$?
	[ "$status" = 3 ] || { echo "demo: want a refusal, got exit status $status" >&2 && exit 1; }
}

git init -q -b main "$scratch/rows"
cd "$scratch/rows"
git config user.name Demo
git config user.email demo@example.com
git config commit.gpgsign false
echo "grep -c ''" >count.sh
git add count.sh
git commit -qm 'Count rows'

say 'count.sh counts the rows of its input. It should skip blank ones.'
run "machine start task --id T1 type=feature title='Skip blank rows' check='sh count_test.sh' surface=count.sh tests=count_test.sh"
cd "$(git worktree list --porcelain | sed -n 's/^worktree //p' | tail -n 1)"

say 'Write the test in the worktree. The program runs it, and must see it fail.'
cat >count_test.sh <<'TEST'
got=$(printf 'a\n\nb\n' | sh count.sh)
[ "$got" = 2 ] || { echo "want 2 rows, got $got"; exit 1; }
TEST
run "machine step T1 red expect='want 2 rows'"

say 'Saying that it passes is not enough.'
refused 'machine step T1 green'

say 'Fix the code, and try again.'
run "echo 'grep -c .' >count.sh"
run 'machine step T1 green'

say 'Only a person can land it. To do so, run:'
printf "'%s/machine' -C '%s/rows' approve T1\n" "$bin" "$scratch"
