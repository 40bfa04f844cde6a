# Needs Go, git, make and npm, and for the race detector a C compiler. All else is pinned, and installed on first use.

HOST := $(CURDIR)/e2e/host
TOOLS := $(HOST)/node_modules/.bin
NODE := "$(TOOLS)/node"
PI := $(NODE) "$(TOOLS)/pi"
GOLANGCI := 2.12.2
PLATFORMS := linux-x64 linux-arm64 darwin-x64 darwin-arm64 win32-x64
# Linting, building and testing in one configuration compiles each package once.
PLAIN := CGO_ENABLED=0 GOFLAGS="$$GOFLAGS -trimpath -buildvcs=false"
# These packages start the goroutines, and so are tested with the race detector. It makes tests several times slower, so the others get it only in make soak.
CONCURRENT := ./cmd/pi-goal ./internal/rpc ./internal/coroutine ./internal/workspace/...
FREEZE := github.com/charmbracelet/freeze@v0.2.2
RELEASES ?= 8e32c32 013a3aa a54ee3c
DIR ?= .
CAP ?= 5
PROJECTS ?= 30

.PHONY: run demo picture test test-bridge test-transcripts test-pi stories unit unit-plain unit-race lint lint-go lint-ts build host manifest dist bench eval soak fuzz runners compat cross imitations

run: build host
	@if $(PI) --list-models 2>&1 | grep -q 'No models available'; then \
		echo 'Pi has no model configured, so this opens the demo. To use your own, type /login in:'; \
		echo '  $(PI)'; \
		go run ./e2e/cmd/demo; \
	else \
		cd "$(patsubst ~%,$(HOME)%,$(DIR))" && PI_GOAL_BIN="$(CURDIR)/build/pi-goal" $(PI) -e "$(CURDIR)"; \
	fi

demo: build host
	@go run ./e2e/cmd/demo

# Draws the README's picture from the end of the demo, as tmux shows it.
picture: build host
	go build -o build/demo ./e2e/cmd/demo
	sh e2e/cmd/demo/capture.sh build/demo > build/demo.ansi
	go run $(FREEZE) --language ansi --font.family monospace --border.radius 8 --output docs/demo.svg < build/demo.ansi

# The linter has vetted the code by the time that it is tested.
# The groups of tests run side by side, so that no core is idle while one of them waits.
test:
	$(MAKE) -j2 lint build host
	$(MAKE) -j3 test-pi unit-plain test-transcripts unit-race test-bridge

test-bridge: host
	$(NODE) --test --test-reporter=spec "bridge/test/*.test.ts"

test-transcripts:
	$(PLAIN) go test -vet=off -count=1 -timeout 15m ./transcripts

test-pi: build host
	$(PLAIN) go test -vet=off -count=1 -p 1 -parallel 3 -timeout 15m ./e2e/...

# Runs every story that needs real Pi, and then the transcripts' own stories in real Pi.
stories: build host
	$(PLAIN) go test -vet=off -count=1 -p 1 -parallel 4 -timeout 30m ./e2e ./e2e/cmd/eval -all
	$(PLAIN) go test -vet=off -count=1 -parallel 4 -timeout 30m ./transcripts -pi

unit:
	$(MAKE) -j2 unit-plain unit-race

unit-plain:
	$(PLAIN) go test -vet=off $$(go list ./... | grep -v -e /e2e -e /transcripts | grep -vxF "$$(go list $(CONCURRENT))")

unit-race:
	go test -vet=off -race $(CONCURRENT)

lint: lint-go lint-ts

# After the build, whose compiled packages it reuses.
lint-go: build
	$(PLAIN) .ci/golangci-lint $(GOLANGCI) run

lint-ts: host
	$(NODE) "$(TOOLS)/tsc"
	$(NODE) "$(TOOLS)/biome" ci --error-on-warnings

build:
	$(PLAIN) go build -o build/ ./cmd/pi-goal

host: e2e/host/node_modules/.installed

e2e/host/node_modules/.installed: e2e/host/package-lock.json
	cd e2e/host && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
	touch $@

# The version is set in extension/serve.go alone.
manifest: host
	go run ./cmd/pi-goal manifest > manifest.json
	npm pkg set version="$$($(NODE) -p 'require("./manifest.json").version')"

dist:
	rm -rf dist && mkdir -p dist/package
	cp -R README.md CHANGELOG.md CONTRIBUTING.md package.json manifest.json bridge docs dist/package && rm -r dist/package/bridge/test
	for p in $(PLATFORMS); do \
		GOOS=$$(echo $${p%-*} | sed s/win32/windows/) GOARCH=$$(echo $${p#*-} | sed s/x64/amd64/) \
		$(PLAIN) go build -ldflags=-s -o dist/package/bin/$$p/ ./cmd/pi-goal || exit; \
	done
	cd dist && npm pack --loglevel=error ./package && rm -r package

bench: build host
	npm install --prefix build/peer --ignore-scripts --legacy-peer-deps --no-audit --no-fund --loglevel=error @harms-haus/pi-tasks@0.1.0
	go run ./e2e/cmd/bench -peer build/peer/node_modules/@harms-haus/pi-tasks
	go test -run '^$$' -bench 'AfterStart|KeepTask|WarmFingerprint|Checkpoint|Copy|Replay' ./audit ./extension ./internal/workspace/... ./session

eval: build host
	@go run ./e2e/cmd/eval -model '$(MODEL)' -auditor '$(AUDITOR)' -cap '$(CAP)' -jobs '$(JOBS)'

soak:
	go test -race -timeout 1h ./audit/... ./extension/... ./goal/... ./session
	go test ./extension -run 'Simulation|EveryGoalEnds|KeepBestLosesNothing' -sequences 100000 -timeout 1h
	go test ./audit -run 'Promise|AdviceLosesNothing' -projects $(PROJECTS) -rapid.checks 500 -timeout 1h
	go test ./internal/workspace/store -run RestoreIsExact -restores 250 -timeout 1h
	go test ./e2e -run Soak -soak -v -count=1 -timeout 1h

# Vets the code and its tests as macOS and Windows compile them.
cross:
	GOOS=darwin $(PLAIN) go vet ./...
	GOOS=windows $(PLAIN) go vet ./...

# Runs goals under imitations of macOS and Windows. It needs Linux and root.
imitations: build host
	.ci/imitations

# Sets goals with each earlier release, and then resumes and verifies them with this code.
compat: $(RELEASES:%=compat-%)

compat-%: build host
	rm -rf build/released && mkdir build/released && git archive $* | tar -x -C build/released
	$(MAKE) -C build/released build
	go test ./e2e -run Release -count=1 -released "$(CURDIR)/build/released"
	rm -rf build/released

# Runs each real test runner that is installed: on its sample project, and then on generated ones that try the promise.
# RECORD=-record writes the recorded output again.
runners: export PATH := $(TOOLS):$(CURDIR)/build/runners/node_modules/.bin:$(PATH)
runners: host
	npm install --prefix build/runners --no-audit --no-fund --loglevel=error jest mocha vitest
	go test ./internal/testrun -run Runners -count=1 -v -timeout 30m -live $(RECORD)
	go test ./audit -run Promise -count=1 -v -timeout 2h -all-runners -projects $(PROJECTS)

# Go fuzzes one target at a time, and a package may have several.
fuzz:
	git grep -o '^func Fuzz[A-Za-z]*' -- '*_test.go' | while IFS=': ' read -r file _ target; do \
		go test "./$${file%/*}" -run '^$$' -fuzz "^$$target\$$" -fuzztime 3m </dev/null || exit; \
	done
