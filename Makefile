# `make help` lists the targets. docs/packaging.md explains those that make a release.

PREFIX ?= /usr/local
DESTDIR ?=
ARCHES ?= amd64 arm64

# The matrix points these elsewhere to build an older version.
out := dist
programs := .cache/bin

# sudo drops Go's usual place from PATH.
export PATH := $(PATH):/usr/local/go/bin

described := $(shell sh internal/version/describe.sh)
VERSION := $(word 1,$(described))
export SOURCE_DATE_EPOCH ?= $(word 2,$(described))

# Whatever the environment could change in a binary is fixed here.
go_build := CGO_ENABLED=0 GOOS=linux GOAMD64=v1 GOARM64=v8.0 GOFLAGS=-mod=readonly GOWORK=off \
	go build -trimpath -buildvcs=false
shipped := -ldflags '-s -w -X polder/internal/version.stamp=$(VERSION)' ./cmd/polder ./cmd/polder-mcp
deps := sh .ci/deps.sh
tool := sh .ci/tool.sh
dist := .cache/polder-dist
# Under the race detector, pictures and word lists would take much of the tests' time. Add no package
# that uses sync.Map: the linker could keep its copy of that code, and the detector would then see false races.
unraced := compress/... image/... golang.org/x/image/draw github.com/klauspost/compress/flate \
	unicode/... regexp/... golang.org/x/text/... polder/internal/lexicon
go_test := CGO_ENABLED=1 GOFLAGS='$(GOFLAGS) $(unraced:%=-gcflags=%=-race=false)' go test -count 1 -race -vet=off -timeout 20m
# Each test so named loads a whole machine: beside others, it and they would miss the server's own deadlines.
at_scale := TestAtScale

.NOTPARALLEL:
.PHONY: build help demo test test-scale bench corpus translations install uninstall clean \
	lint lint-go lint-shell lint-man lint-js lint-workflows \
	packages lint-packages reproducible source repos matrix image test-image $(dist)

build: ## Build bin/polder and bin/polder-mcp
	@$(deps) build
	$(go_build) -o bin/ $(shipped)

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-14s %s\n", $$1, $$2 }' Makefile

demo: build ## Run the whole job on a built-in shop
	@$(deps) run
	bin/polder demo

test: ## Run the tests, with the race detector
	@$(deps) build run test repos diff
	$(go_test) -p 3 -skip '^$(at_scale)' ./...

test-scale: ## Run the tests of many sessions, many tabs, huge pages and long use, one at a time
	@$(deps) build run test
	$(go_test) -p 1 -parallel 1 -run '^$(at_scale)' $(sort $(dir $(shell grep -rl '^func $(at_scale)' ./cmd ./internal ./tests)))

bench: ## Measure speed and tokens beside three other servers
	@$(deps) build run bench
	go run ./tests/bench $(BENCH)

corpus: ## Score the rules on the data in CORPUS=DIR
	@test -d '$(CORPUS)' || { echo 'Name the folder that holds the data: make corpus CORPUS=DIR' >&2; exit 2; }
	@$(deps) build run
	POLDER_CORPUS="$$(realpath '$(CORPUS)')" go test -count 1 -tags corpus -run Corpus -timeout 60m -v ./...

translations: ## Bring the translated manual pages in step with the English ones
	@$(deps) manual
	sh man/po/update.sh

clean: ## Remove all that was built
	rm -rf bin dist .cache .lint/node_modules observe.png

## Linters

lint: lint-go lint-shell lint-man lint-js lint-workflows ## Lint Go, shell, manual pages, page scripts and workflows

lint-go:
	@$(deps) build
	go vet -tags corpus,image ./...
	$(tool) golangci-lint run

lint-shell:
	@$(deps) lint
	find . -name node_modules -prune -o -name .cache -prune -o -name '*.sh' -print0 | xargs -0 shellcheck -x .ci/run

lint-man:
	@$(deps) lint
	find man -name '*.[1-8]' -print0 | xargs -0 mandoc -T lint -W warning
	sh man/po/update.sh --check

lint-js: .lint/node_modules
	.lint/node_modules/.bin/eslint --config .lint/eslint.config.js --max-warnings 0 internal/pagescript/js
	.lint/node_modules/.bin/tsc --project .lint

.lint/node_modules: .lint/package-lock.json
	@$(deps) build lint
	cd .lint && npm ci --ignore-scripts --no-audit --no-fund
	@touch $@

lint-workflows:
	@$(deps) build lint
	$(tool) actionlint .github/workflows/*.yml

## Installing and packaging

$(dist):
	@$(deps) build
	$(go_build) -o $@ ./cmd/polder-dist

install: build $(dist) ## Install under PREFIX (/usr/local), staged in DESTDIR if given
	$(dist) install --version $(VERSION) --prefix '$(PREFIX)' --destdir '$(DESTDIR)' bin

uninstall: $(dist) ## Remove what install put there; profiles and vaults stay
	$(dist) uninstall --version $(VERSION) --prefix '$(PREFIX)' --destdir '$(DESTDIR)'

packages: $(dist) ## Build deb, rpm and pkg.tar.zst for ARCHES, with SBOMs, into dist/
	for arch in $(ARCHES); do GOARCH=$$arch $(go_build) -o $(programs)/$$arch/ $(shipped) || exit; done
	rm -f $(out)/polder[-_]* $(out)/SHA256SUMS*
	$(dist) packages --version $(VERSION) --out $(out) $(addprefix $(programs)/,$(ARCHES))

lint-packages: packages ## Run lintian, rpmlint and the checks of the desktop file and the unit
	@$(deps) containers
	containers/lint.sh

reproducible: ## Build the last commit's packages twice, in unlike surroundings, and compare
	internal/dist/scripts/reproducible.sh

source: ## Write the last commit's source tarball into dist/
	@mkdir -p dist
	git archive --prefix=polder-$(VERSION)/ --output=dist/polder-$(VERSION).tar.gz HEAD

repos: packages ## Build signed repositories into dist/repo, with KEY=FINGERPRINT and REPO_URL
	@$(deps) repos
	internal/dist/scripts/repos.sh dist dist/repo

matrix: packages ## Install, use, upgrade and purge the packages in each of CELLS (default: all)
	@$(deps) containers repos
	containers/matrix.sh $(CELLS)

image: packages ## Build the hosted container image
	@$(deps) containers
	containers/image/build.sh

test-image: image ## Run that image, and approve an agent's payment on its desktop's page
	@$(deps) run
	go test -tags image -count 1 -timeout 20m -v ./tests/image
