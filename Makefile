# Each target installs what it needs: npm packages into node_modules, and other
# tools into $(TOOLS). `make test` needs only Go and micromamba; some others use apt.

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
TOOLS   ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/zsdl-tools
# The tests' own Node and C compiler also serve the other targets, on a machine that has none.
export PATH := $(TOOLS)/bin:$(PATH):$(TOOLS)/test/bin

# The tests run against the same programs and libraries on every machine.
LIBRARY_PATH_NAME = $(if $(filter Darwin,$(shell uname)),DYLD_LIBRARY_PATH,LD_LIBRARY_PATH)
GO_TEST  = PATH="$(TOOLS)/test/bin:$$PATH" $(LIBRARY_PATH_NAME)="$(TOOLS)/test/tested-libraries" go test
PACKAGES ?= ./...

ZSDL  ?= --all
ZSPEC ?= _build/zspecs/zlib.zspec.json

.PHONY: build test test-debian test-builds test-interpreters test-platforms test-tools debian-tools lint bench fuzz dist generate clean compile-zsdl verify-behavior verify-all-specs

build:
	scripts/build "$(VERSION)" bin

test: test-tools
	$(GO_TEST) $(PACKAGES)

# What needs a browser or Rust, and the C tests again on the libraries that Debian's loader finds.
test-debian: debian-tools
	go test -tags debian -run Debian ./cmd/internal/cli ./examples
	go test ./internal/runtime/native/...

# Each of these compiles everything once more.
test-builds: test-tools
	$(GO_TEST) -race ./lsp/...
	$(GO_TEST) -tags platforms -count=1 ./internal/dev/platformtest -run Install

PLATFORM_TESTS = TOOLS="$(TOOLS)" go test -tags platforms -count=1 -timeout 30m ./internal/dev/platformtest

test-interpreters: debian-tools
	scripts/install-platforms "$(TOOLS)" interpreters
	$(PLATFORM_TESTS) -run Interpreters

test-platforms: test-interpreters
	scripts/install-platforms "$(TOOLS)" systems
	$(PLATFORM_TESTS) -skip 'Interpreters|Install'

test-tools:
	scripts/install-test-tools "$(TOOLS)"
	PATH="$(TOOLS)/test/bin:$$PATH" $(MAKE) --silent node_modules/.package-lock.json editors/engines/node_modules/.package-lock.json

debian-tools: test-tools
	scripts/install-debian-tools "$(TOOLS)"

node_modules/.package-lock.json: package-lock.json
	command -v npm >/dev/null || scripts/install-test-tools "$(TOOLS)"
	npm ci --ignore-scripts --no-audit --no-fund

editors/engines/node_modules/.package-lock.json: editors/engines/package-lock.json
	cd editors/engines && npm ci --ignore-scripts --no-audit --no-fund

lint: node_modules/.package-lock.json lint-editors
	scripts/lint "$(TOOLS)"

# Every ratio is measured on two cores. BENCH names some of the benchmarks.
bench: build debian-tools
	scripts/need-debian python3-pytest python3-hypothesis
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
