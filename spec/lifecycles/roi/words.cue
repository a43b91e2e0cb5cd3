package roi

import "strings"

_mostPlans: 40

// The effect that reads plan text, with the words by which people and models mark its parts.
_readPlan: {
	let checks = "verif(y|ication)|validat(e|ion)|acceptance|test(s|ing)?|oracles?|checks?|qa"
	let checkKinds = "automated|manual|final|unit|integration|e2e|end-to-end|local|smoke|regression|how to"
	let checkLists = "criteria|plan|steps|targets|commands?|strategy|checklist|cases|gates?|approach|checks|tests"
	let workKinds = "implementation|execution|development|migration|work|action|detailed|proposed|build|task|fix"
	let runners = "npm|pnpm|yarn|bun|npx|bunx|deno|node|go|cargo|make|just|task|uv|uvx|poetry|python3?|dotnet|mvn|" +
	"gradle|swift|xcodebuild|flutter|dart|mix|bundle|rake|php|composer|docker|bazel|cmake|zig|ruby|turbo"
	let testers = "pytest|tox|jest|vitest|tsc|eslint|ruff|mypy|pyright|rspec|phpunit|ctest|golangci-lint|shellcheck"
	let tools = "sh|bash|test|grep|rg|diff|cmp|curl|git|cd|cat|echo|printf|ls|find|jq|env|machine"
	let asides = [
		"(.* )?notes?|(.* )?risks?|(open|unresolved) (questions|issues)|questions|(.* )?alternatives|drawbacks",
		"background|context|motivation|overview|goals?|purpose|why|problems?|rationale|prior art|references?",
		"future( (work|ideas|plans|phases?|steps|\\w+(ments|tions|ties)))?$|follow-?ups?|deferred|backlog|later",
		"current (state|status|implementation|behaviou?r)",
		"(.* )?decisions?( log)?|surprises|outcomes?|rollback|dependencies|depends on|prerequisites|requirements",
		"(key|critical|relevant|affected) files|files?$|status|estimates?|timeline|expected|examples?",
		"usage|getting started|appendix|changelog|(table of )?contents|authors?|owners?|date|priority",
	]
	effect: "doc.plan"
	with: {
		steps: [
			"^(\(workKinds)|step[- ]by[- ]step) (plan|steps|tasks|phases|units|breakdown|items)\\b",
			"^(the )?plan( of (work|attack|action))?($|:)|^(steps|tasks|phases|waves|milestones|workstreams)($|:)",
			"^(to-?dos?|to do|work|(\(workKinds)) (checklist|order|sequence|list|roadmap|outline))($|:)",
			"^(tareas|pasos|tarefas|passos|etapas|tâches|étapes|aufgaben|schritte|задачи|шаги|" +
			"(实施|实现)?(任务|步骤)|タスク)$",
		]
		maybe_steps: [
			"^implementation( (details|changes|approach|strategy))?$",
			"^(\\S+ )?changes( (required|needed|(by|to|in) .*))?$|^what (to|will) (do|build|change)$|^fix(es)?$",
			"^(concrete steps|checklist|progress|rollout( plan)?|roadmap|order of (work|operations))$",
			"^(proposed |recommended )?(approach|solution)$|^files to (create|modify|change|edit)\\b.*",
			"^(\\S+ )?implementation (slice|work|outline)$|^(next|remaining) (steps|work)$",
			"^deliverables$",
			"^scope$",
		]
		marker: "^(step|task|phase|fase|paso|wave|stage|milestone|unit|part|slice|pr|sprint|chunk|workstream|[utm])" +
			"[ -]?#?(p?\\d+(?:\\.\\d+)*(?:-?[a-z])?|\\b[a-h])(?:\\s*[:：.)–—]|\\s+[-(]|$)"
		limit: _mostPlans
		front: ["todos", "content"]
		"checks": "^((\(checkKinds)) )?(\(checks))( (and|&|/) (\(checks)))?( (\(checkLists)))?$|" +
				"^((success|exit|done) criteria|done when|definition of done)$"
		only_checks: "^((final|full) )?(checkpoint\\b|(verification|validation|verify)$|run\\b.*\\b(tests|suite)$)"
		aside:       "^(\(strings.Join(asides, "|")))\\b"
		lists: {
			constraints: "^constraints$"
			assumptions: "^assumptions( (and|&) defaults)?$"
			non_goals:   "^(non[- ]goals|out of scope|not in scope)$"
		}
		program: "^(! |\\()?(\\w+=\\S* )*((\(runners)|\(tools)|\\[) |(\(testers)|make)( |$)|" +
			"\\./[\\w/-]+(\\.sh)?( |$)|[\\w./-]+\\.sh )"
		prose: "(^| )(the|an?|that|is|are|should|must|sure|and|with|to|in|→|still|passes|works|succeeds)( |$)|" +
			"\\w[.:]$"
		test: "(^|&& )(\\w+=\\S* )*(\(testers))\\b|" +
			"(^|&& )(\\w+=\\S* )*(\(runners)|sh|bash|\\./\\S+)\\b.*" +
				"[ :/](\(testers)|tests?|unittest|lint|check|typecheck|build|vet|clippy|analyze|verify|validate)\\b"
		no_check: "(^|[;&|] *)(sudo|rm|mv|cp|mkdir|touch|kill|pkill|open|ssh|gh) |" +
			"\\bgit (add|commit|push|pull|checkout|switch|tag|merge|rebase|reset|clean|stash|clone|worktree)\\b|" +
			"\\b(\(runners)|pip3?|brew|apt(-get)?)( run| compose)? " +
			"(\\S+:)?" +
			"(install|i|ci|add|sync|setup|dev|start|serve|preview|watch|up|down|deploy|publish|release)( |$)|" +
			"\\bdocker run |\\bcreate-\\S|<\\w[\\w -]*>|…| \\.\\.\\.( |$)"
	}
}
