# Needs Go, git, make and npm. Everything else is pinned and installed on first use.

HOST := e2e/host
export PATH := $(CURDIR)/$(HOST)/node_modules/.bin:$(PATH)

.PHONY: build host

build:
	CGO_ENABLED=0 go build -trimpath -o build/pi-goal ./cmd/pi-goal

host: $(HOST)/node_modules/.package-lock.json

$(HOST)/node_modules/.package-lock.json: $(HOST)/package-lock.json
	npm ci --prefix $(HOST) --ignore-scripts --no-audit --no-fund --loglevel=error
	touch $@
