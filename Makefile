STATICCHECK := honnef.co/go/tools/cmd/staticcheck@v0.8.2
VERSION     ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
FUZZTIME    ?= 20s
PLATFORMS   := linux-amd64 linux-arm64 darwin-amd64 darwin-arm64
API         := cmd/internal/tools/apicheck/released.txt
CLIENTS     := @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @google/gemini-cli@0.72.0 opencode-ai@1.19.5
FLEET       := cmd/machine-fleet
CONCURRENT  := ./cmd/internal/app ./machine ./effects/internal/checks ./effects/internal/commands

# Everything is tested as it ships. Only the race detector needs cgo.
export CGO_ENABLED := 0

.PHONY: build install demo test test-all scenarios crash browser fleet fleet-install fleet-demo fleet-test fleet-bench live race cover mutate fuzz lint types fmt generate bench soak dist clean

build:
	go build -o .build/machine ./cmd/machine

install:
	go install ./cmd/machine

demo: build
	@sh docs/demo.sh .build/machine

test:
	go test -short -timeout 30m $$(go list ./... | grep -v -e /testscript/browser -e /testscript/crash)

test-all: test race scenarios crash browser fleet-test

scenarios:
	go test -timeout 80m ./testscript -run TestScenarios

crash:
	go test -timeout 30m ./testscript/crash

browser:
	go test -timeout 30m ./testscript/browser

# The fleet is a module of its own, so that machine links nothing of Temporal.
fleet: build
	go build -C $(FLEET) -o ../../.build/machine-fleet .

fleet-install: install
	go install -C $(FLEET) .

fleet-demo: fleet
	@sh docs/fleet-demo.sh .build

fleet-test:
	go test -C $(FLEET) -count 1 -timeout 1h -v -run '$(ONLY)' .

fleet-bench:
	go test -C $(FLEET) -timeout 1h -run '^$$' -bench '$(or $(ONLY),.)' -benchtime 1x .

live:
	npm install --prefix .build/live --ignore-scripts --no-audit --no-fund --no-update-notifier $(CLIENTS)
	test -d .build/live/env || ! command -v micromamba >/dev/null || \
		micromamba create -qy -p "$$PWD/.build/live/env" -c conda-forge 'nodejs>=22' bubblewrap socat ripgrep
	go test ./testscript/live -count 1 -timeout 1h -v -run '$(ONLY)' -clients "$$PWD/.build/live" $(if $(RECORD),-record)

race:
	@command -v "$$(go env CC)" >/dev/null || { echo 'skip race: the detector needs a C compiler'; exit 0; }; \
	set -x; CGO_ENABLED=1 go test -race $(CONCURRENT)

cover:
	go test -timeout 30m ./testscript -run 'TestScenarios/^$(LIFECYCLE)$$' -branches '$(LIFECYCLE)'

mutate:
	@test -n '$(LIFECYCLE)' || { echo 'usage: make mutate LIFECYCLE=NAME [ONLY=PATTERN] [SCENARIOS=PATH]'; exit 2; }
	cd testscript && go test -timeout 0 -run TestMutants -mutate '$(LIFECYCLE)' -only '$(ONLY)' -among '$(abspath $(SCENARIOS))'

fuzz:
	@set -e; grep -ro --include='*_test.go' '^func Fuzz[A-Za-z]*' cmd effects machine spec | while IFS=': ' read -r file _ name; do \
		echo "$$file: $$name"; \
		go test "./$${file%/*}" -run '^$$' -fuzz "^$$name\$$" -fuzztime $(FUZZTIME); \
	done

generate:
	go test ./cmd/machine -run TestHelp -update
	go run ./cmd/internal/tools/gendocs docs

lint:
	@files=$$(gofmt -l cmd effects machine spec testscript) && test -z "$$files" || { echo "run make fmt:" $$files; exit 1; }
	go run ./cmd/internal/tools/cuefmt .
	go vet ./...
	go vet -tags mutate ./spec/...
	go run $(STATICCHECK) ./...
	go run ./cmd/internal/tools/apicheck $(API)
	go mod tidy -diff
	cd $(FLEET) && go vet . && go run $(STATICCHECK) . && go mod tidy -diff

types:
	tsc -p cmd/internal/ui/page

fmt:
	gofmt -w cmd effects machine spec testscript
	go run ./cmd/internal/tools/cuefmt -w .

bench:
	go test ./testscript/bench -timeout 30m -bench . -benchtime 1x -only '$(ONLY)'
	test -n '$(ONLY)' || go test ./testscript/browser -run '^$$' -bench . -benchtime 1x

soak:
	go test ./testscript/crash -count 1 -timeout 2h -v -soak 20

dist:
	rm -rf .build/dist
	set -e; for p in $(PLATFORMS); do \
		name=machine-$(VERSION)-$$p; \
		GOOS=$${p%-*} GOARCH=$${p#*-} go build -buildvcs=auto -trimpath -ldflags='-s -w' -o .build/dist/$$name/machine ./cmd/machine; \
		GOOS=$${p%-*} GOARCH=$${p#*-} go build -C $(FLEET) -buildvcs=auto -trimpath -ldflags='-s -w' -o ../../.build/dist/$$name/machine-fleet .; \
		cp -R README.md docs .build/dist/$$name; \
		tar -C .build/dist -czf .build/dist/$$name.tar.gz $$name; \
		rm -r .build/dist/$$name; \
	done

clean:
	rm -rf .build
