package crash

// A story is the main path of a built-in, in shell, on a fixture of the scenarios.
type story struct{ name, fixture, script string }

var stories = []story{
	{"task", "task/_project.txtar", `
		fix T1 setup='true'
		echo moved >docs/news.txt; git add docs; git commit -qm 'Move on'
		machine approve T1
		test "$(sh src/double.sh 3)" = 6`},
	{"task taken up", "task/_project.txtar", `
		cp ../fixed.sh src/double.sh; cp ../three.sh tests
		begin T1 maintenance from=.
		machine step T1 done
		machine step T1 amend title=Double
		machine approve T1
		echo more >>docs/guide.txt
		begin T2 docs surface=docs worktree=here
		machine step T2 done
		machine approve T2
		echo less >docs/guide.txt
		begin T3 docs worktree=here
		machine step T3 abort discard=true
		test "$(git status --short --branch)" = '## main'`},
	{"task rebased", "task/_project.txtar", `
		publish 'land: "rebase"'
		hook .git/hooks/commit-msg 'echo Checked: yes >>"$1"'
		begin T1 docs surface=docs
		(cd ../repo.worktrees/T1; echo more >>docs/guide.txt; git commit -qnam Explain)
		machine step T1 done
		git commit -q --allow-empty -m 'Move on'
		machine approve T1
		test "$(git log -1 --format=%B)" = "$(printf 'Explain\nChecked: yes')"
		"$PROGRAM" audit --range HEAD^..HEAD`},
	{"task pushed", "task/_project.txtar", `
		publish 'land: "push"'
		begin T1 docs surface=docs
		echo more >>../repo.worktrees/T1/docs/guide.txt
		machine step T1 done
		machine approve T1
		test "$(remote rev-parse task/T1)" = "$(git rev-parse task/T1)"
		ci task/T1`},
	{"task requested", "task/_project.txtar", `
		publish "$(plain-forge)"
		begin T1 docs surface=docs
		echo more >>../repo.worktrees/T1/docs/guide.txt
		machine step T1 done
		machine approve T1
		ci task/T1
		colleague main 'git merge -q --squash origin/task/T1'
		echo merged >../state
		machine step T1
		test "$(cat ../opened)" = 'Change T1'`},
	{"rune-execute", "rune-execute/_project.txtar", `
		dispatch T-042 1 >../dispatch.txt
		machine start rune-execute --id e1 --data ../dispatch.txt
		solve e1
		machine step e1 publish summary='blank rows are skipped'
		machine return e1 | grep 'status: done'`},
	{"rune", "rune/_project.txtar", `
		plan T-001 a
		ledger T-001
		begin T-001
		execute T-001
		commit src/b moved
		pass T-001
		grep T-001 src/a`},
	{"rune-work", "rune/_project.txtar", `
		plan T-001 a
		plan T-002 b 's/\[\]/[T-001]/'
		ledger T-001 T-002
		machine start rune-work --id M-01 milestone=M-01
		machine step T-001-e1 finding claim=Odd where=src/b why_unchecked=busy
		machine step T-001-e1 drift kind=blocked found=Gone evidence=ls suggests=Drop
		machine step T-001
		machine approve T-001
		machine step M-01
		machine approve M-01
		machine step M-01 checked verdict=refuted note=No evidence=cat method=read would_change=Nothing
		machine approve M-01 replaced_by=none
		machine return M-01 | grep 'status: complete'`},
	{"roi", "roi/_mission.txtar", `
		machine start roi --id m1 goal='Write the parts'
		plans 1 >../plans.json
		machine step m1 plan_generate --data ../plans.json
		machine step m1 run_create
		prove p1
		review
		machine approve m1 verdict=pass notes=fine
		machine approve m1 artifact_refs=v1 summary=done
		machine step m1 enlighten_run`},
	{"auto-run", "auto-run/_project.txtar", `
		work units=api
		machine step r dispatch unit=api
		machine step r verdict unit=api attempt=1`},
	{"auto", "auto/_project.txtar", `
		plans docs/plans/a.md docs/plans/b.md
		machine start auto --id batch
		finish a-2026-01-02`},
}
