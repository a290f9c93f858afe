# docker or podman.
ENGINE ?= docker
# kpt looks a name without a slash up in its own catalogue, so it needs the second one.
IMAGE ?= set-scheduling:latest localhost/set-scheduling:latest
# The kpt that e2e runs. If empty, one is built from tools/kpt.
KPT ?= $(shell command -v kpt)
FUZZTIME ?= 1m
# More flags for go test, such as -count 1 or -run Helm.
TESTFLAGS ?=
E2EFLAGS ?=

TOOLS := $(CURDIR)/.tools
# Its cache has the paths of the checkout that filled it, so a shared one would report on another's files.
LINT := GOLANGCI_LINT_CACHE="$(TOOLS)/lint-cache" "$(TOOLS)/lint/bin/golangci-lint" run --config "$(CURDIR)/.golangci.yml"

.PHONY: build test lint e2e image dist bench fuzz catalogue clean bin/set-scheduling

# The checks compile as dist and image do. All then share one set of compiled packages, which serves a clone in any folder.
test lint e2e: export CGO_ENABLED := 0
test lint e2e: export GOFLAGS := $(shell go env GOFLAGS) -trimpath

# Without cgo, as in dist and image: the binary is smaller, and starts sooner.
build:
	CGO_ENABLED=0 go build -o set-scheduling .

# The slowest package is named first, so that the others run beside it.
test:
	go test $(TESTFLAGS) ./fn/internal/kustomize ./...

lint: .tools/lint/.installed
	go vet -tags e2e ./...
	$(LINT) ./...
	cd tools/kpt && $(LINT) ./...

e2e: bin/set-scheduling .tools/hosts/.installed .tools/helm3/.installed $(if $(KPT),,.tools/kpt)
	go test -tags e2e -run WithGit .
	E2E_BINARY="$(CURDIR)/bin/set-scheduling" E2E_TOOLS="$(TOOLS)" E2E_KPT="$(or $(KPT),$(TOOLS)/kpt)" \
		go test -tags e2e -count 1 -timeout 40m -v ./e2e $(E2EFLAGS)

# podman builds nothing without a trust policy, and does not find the one that conda installs beside it.
own_policy = $(wildcard $(HOME)/.config/containers/policy.json /etc/containers/policy.json)
conda_policy = $(wildcard $(dir $(shell command -v $(ENGINE)))../etc/containers/policy.json)
policy_flag = $(if $(filter podman,$(notdir $(ENGINE))),$(if $(own_policy),,$(addprefix --signature-policy=,$(conda_policy))))

# Packs a binary built here, so no base image is pulled.
image: bin/set-scheduling
	$(ENGINE) build $(policy_flag) --target prebuilt $(addprefix --tag ,$(IMAGE)) .

# The image's binary, which e2e also runs. Go knows best whether it is up to date.
bin/set-scheduling:
	CGO_ENABLED=0 GOOS=linux go build -trimpath -ldflags '-s -w' -o $@ .
	chmod 755 $@

dist:
	rm -rf dist
	go run ./tools/dist dist

# The figures of docs/performance.md.
bench: .tools/bench/.installed .tools/hosts/.installed
	CGO_ENABLED=0 go build -o bin/ . ./tools/bench ./tools/bench/noop
	PATH="$(CURDIR)/bin:$(TOOLS)/bench/bin:$(TOOLS)/hosts/bin:$$PATH" bin/bench
	go test -run '^$$' -bench . -benchtime 10x ./fn/internal/engine

fuzz:
	tools/fuzz $(FUZZTIME)

# The built-in entries for Helm charts, from the releases in the folder CHARTS. NAMES limits it to some charts.
# With CHECK=1 it writes nothing, and fails if an entry is not what the charts give.
catalogue:
	GOGC=600 go run ./fn/internal/chart/generate $(if $(CHECK),-check) "$(or $(CHARTS),$(error set CHARTS to a folder of charts))" fn/internal/chart/catalogue $(NAMES)
	$(if $(CHECK),,go test ./fn/internal/chart -update)

clean:
	rm -rf set-scheduling bin dist .tools

.tools/%/.installed: tools/conda/%.txt
	tools/conda/create "$(TOOLS)/$*" $<
	touch $@

.tools/kpt: $(wildcard tools/kpt/*)
	CGO_ENABLED=0 go build -C tools/kpt -o "$(TOOLS)/kpt" .
