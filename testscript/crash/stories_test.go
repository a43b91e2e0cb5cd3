package crash

// A story is the main path of a built-in or of a command, in shell, on a fixture of the scenarios.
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
	{"handed over", "travel/_team.txtar", `
		mkdir .machine; cp ../note.cue .machine; team
		note n
		echo begun >../repo.worktrees/n/draft
		machine push n
		cy machine pull n
		(cd ../cy.worktrees/n; test -d deps; git add draft; git commit -qm Draft; echo done >>draft; echo new >more)
		cy calm step n written
		cy calm push n
		machine pull n
		calm approve n
		remains`},
	{"kept up", "task/_project.txtar", `
		mkdir .machine; cp ../note.cue .machine
		note n
		echo 'doc: "Changed."' >>.machine/note.cue
		machine migrate n
		cd ..; mv repo moved; cd moved; machine step n
		cd ..; mv moved repo; cd repo; machine step n
		machine drive n --worker 'machine step n written'
		note m
		calm step m written; calm approve m
		machine prune --days 0
		remains`},
}

// Only a soak tells these.
var longer = []story{
	{"task signed elsewhere", "travel/_team.txtar", `
		test -e "$SHARED/cy.key" || WORK=$SHARED approver cy >"$SHARED/policy"
		team "$(cat "$SHARED/policy")"
		begin T1
		machine push T1
		cy machine pull T1
		cy finish T1
		cy machine push T1
		machine pull T1
		machine push T1
		cy calm approve T1 --remote --key "$SHARED/cy.key"
		machine pull T1
		machine push T1
		cy machine prune --remote --days 0
		test "$(sh src/double.sh 3)" = 6
		remains`},
	{"handed over in place", "travel/_team.txtar", `
		mkdir .machine; cp ../note.cue .machine; team
		mkdir deps; calm start note --id n dir="$PWD"
		echo begun >draft; rm run.sh
		machine push n
		cy machine pull n
		(cd ../cy; git add draft; git commit -qm Draft; echo done >>draft; echo new >more)
		cy machine push n
		machine pull n
		remains`},
	{"seized", "travel/_team.txtar", `
		mkdir .machine; cp ../note.cue .machine; team
		note n; note m
		calm push n; calm pull n
		echo mine >../repo.worktrees/n/draft; calm step n written
		cy machine pull n --take
		echo theirs >../cy.worktrees/n/draft
		cy machine push n
		machine pull n --take
		git show "$(git for-each-ref --format='%(refname)' refs/machine/n/discarded):draft" | grep mine
		ls .git/machine/runs/n/leftovers/journal-*
		calm push m; machine prune m || ! calm status m
		calm start note --id m dir="$PWD"; calm step m written
		remains`},
	{"task copied", "task/_project.txtar", `
		begin T1 docs surface=docs
		echo more >>../repo.worktrees/T1/docs/guide.txt
		cp -R ../repo ../repo2; cd ../repo2
		machine step T1
		machine step T1 done
		machine approve T1
		grep more docs/guide.txt`},
	{"tasks queued and driven", "task/_project.txtar", `
		for id in T1 T2; do
			begin $id docs surface=docs
			machine drive $id --worker 'echo more >docs/$MACHINE_RUN.md; machine step $MACHINE_RUN done'
		done
		machine approve T1
		machine approve T2
		cat docs/T1.md docs/T2.md
		begin T3 docs
		machine prune --days 0 --saved
		remains`},
	{"set up", "harness/_project.txtar", `
		printf 'test:\n\ttrue\n' >Makefile; mkdir .claude; echo '{"hooks": {}}' >.claude/settings.json
		git add -A; git commit -qm 'Add tests'
		machine init --harness claude,codex --skills note,task --require --mcp
		machine init --harness codex --remove
		mkdir -p ../repo.worktrees # a kill may have spared the policy its trial
		prepare`},
}
