# The editors' rules. The root Makefile includes this file.

NVIM_VERSIONS := 0.11.7 0.12.2
HELIX_VERSION := 25.07.1
CODE_SERVER_VERSION := 4.114.0
DEBUGPY_VERSION := 1.8.22

# Sets DEBUG_PYTHON to a Python that has debugpy.
DEBUG_RIG = DEBUG_PYTHON=$$(editors/need-conda debugpy $(DEBUGPY_VERSION))/bin/python && export DEBUG_PYTHON
VSCODE_PACKAGES := editors/vscode/node_modules/.package-lock.json
PACK_VSIX = node editors/vscode/pack.mjs --binary "bin/zsdl$$(go env GOEXE)" \
	--platform "$$(go env GOOS)/$$(go env GOARCH)" --version "$(VERSION)"
# Sets what test/workbench.mjs reads. The tests pack their own extension, since dist/ may hold other platforms'.
VSCODE_RIG = $(DEBUG_RIG) && CODE_SERVER=$$(editors/need-conda code-server $(CODE_SERVER_VERSION)) && export CODE_SERVER && \
	export VSIX=$$(echo "$(CURDIR)"/_build/vsix/*.vsix) ZSDL_BINARY="$(CURDIR)/bin/zsdl" && cd editors/vscode

.PHONY: vsix test-editors test-nvim test-helix test-vscode vscode-rig lint-editors screenshot

$(VSCODE_PACKAGES): editors/vscode/package-lock.json
	cd editors/vscode && npm ci --ignore-scripts --no-audit --no-fund

vsix: build $(VSCODE_PACKAGES)
	$(PACK_VSIX) --out dist

test-editors: test-nvim test-helix test-vscode

test-nvim: build
	$(DEBUG_RIG) && for version in $(NVIM_VERSIONS); do \
		prefix=$$(editors/need-conda nvim $$version) && PATH="$(CURDIR)/bin:$$PATH" \
		"$$prefix/bin/nvim" --clean --headless -n -l editors/nvim/test/run.lua || exit; \
	done

test-helix: build
	prefix=$$(editors/need-conda helix $(HELIX_VERSION)) && PATH="$(CURDIR)/bin:$$PATH" \
		python3 editors/helix/helix_test.py "$$prefix/bin/hx"

test-vscode: vscode-rig
	cd editors/vscode && npx vscode-tmgrammar-test 'test/grammar/*.zsdl'
	$(VSCODE_RIG) && node --test --test-concurrency=1 --test-reporter=spec test/*.test.mjs

vscode-rig: build $(VSCODE_PACKAGES)
	scripts/need-debian chromium
	rm -rf _build/vsix
	$(PACK_VSIX) --out _build/vsix

lint-editors: $(VSCODE_PACKAGES)
	scripts/need-debian lua-check
	cd editors/nvim && luacheck --quiet .
	cd editors/vscode && npx tsc && npx eslint .

screenshot: vscode-rig
	$(VSCODE_RIG) && node test/screenshot.mjs ../../docs/images/vscode.png
	$(VSCODE_RIG) && SCREENSHOT=../../docs/images/debugging.png node --test --test-name-pattern=Python test/debugging.test.mjs
