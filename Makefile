# `make test` and `make lint` install what they need: Debian packages through
# apt, npm packages into node_modules, and other tools into $(TOOLS).

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
TOOLS   ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/zsdl-tools
export PATH := $(TOOLS)/bin:$(PATH)

ZSDL  ?= --all
ZSPEC ?= _build/zspecs/zlib.zspec.json

.PHONY: build test test-builds test-interpreters test-platforms test-tools lint bench fuzz dist generate clean compile-zsdl verify-behavior verify-all-specs

build:
	scripts/build "$(VERSION)" bin

test: test-tools
	go test ./...

# Each of these compiles everything once more.
test-builds: test-tools
	go test -race ./lsp/...
	go test -tags platforms -count=1 ./internal/dev/platformtest -run Install

PLATFORM_TESTS = TOOLS="$(TOOLS)" go test -tags platforms -count=1 -timeout 30m ./internal/dev/platformtest

test-interpreters: test-tools
	scripts/install-platforms "$(TOOLS)" interpreters
	$(PLATFORM_TESTS) -run Interpreters

test-platforms: test-interpreters
	scripts/install-platforms "$(TOOLS)" systems
	$(PLATFORM_TESTS) -skip 'Interpreters|Install'

test-tools: node_modules/.package-lock.json
	scripts/install-test-tools "$(TOOLS)"

node_modules/.package-lock.json: package-lock.json
	command -v npm >/dev/null || scripts/need-debian nodejs npm
	npm ci --ignore-scripts --no-audit --no-fund

lint: node_modules/.package-lock.json lint-editors
	scripts/lint "$(TOOLS)"

# Every ratio is measured on two cores. BENCH names some of the benchmarks.
bench: build test-tools
	scripts/need-debian python3-pytest
	$(if $(shell command -v taskset),taskset -c 0-1) go run ./internal/dev/bench $(BENCH)

# Runs each fuzz target for FUZZTIME.
fuzz:
	scripts/fuzz $(or $(FUZZTIME),5m)

dist: editors/vscode/node_modules/.package-lock.json
	scripts/dist "$(VERSION)"

generate:
	go generate ./...

clean:
	rm -rf bin dist _build

# The targets of the Theseus Makefile that belong to ZSDL.

compile-zsdl: build
	bin/zsdlc compile $(ZSDL)

verify-behavior: build
	bin/zsdl verify "$(ZSPEC)" $(if $(FILTER),--filter "$(FILTER)") $(if $(VERBOSE),--verbose)

verify-all-specs: build
	bin/zsdl verify-all

include editors/editors.mk
