# make run         puts the examples, or FILE="a.yaml b.yaml", through the policy module
# make policy      builds dist/kubeverdict.wasm, and dist/kubeverdict-crds.wasm for custom resources
# make playground  builds the npm package in dist/npm, and the static site in dist/playground
# make serve       serves that site on loopback
# make docs        rewrites the generated files in docs/
# make test        runs every test, on modules that are quick to build; with MODULES=shipped, on those in dist/
# make e2e         runs the policy in a real policy-server and control plane; needs policy-server and kwctl
# make lint        checks formatting, lints and types
# make bench       measures speed, size and memory against their targets
# make fuzz        runs each fuzz target for FUZZ_SECONDS; needs cargo-fuzz

# Optimising the modules in full takes most of a cold build.
MODULES ?= $(if $(filter test,$(MAKECMDGOALS)),quick,shipped)
ifeq ($(MODULES),quick)
DIST := target/quick
POLICY_PROFILE := quick
WEB_PROFILE := quick
else
DIST := dist
POLICY_PROFILE := wasm
WEB_PROFILE := web
# The linker otherwise pads every address and function index to five bytes, and LLVM copies the
# common checks into hundreds of rules.
SMALLER := -C link-arg=--compress-relocations -C llvm-args=--inlinehint-threshold=100
endif
export KUBEVERDICT_DIST := $(abspath $(DIST))

MODULE ?= $(DIST)/kubeverdict.wasm
SETTINGS ?= examples/settings.yaml
METADATA := metadata.yml
BENCH_CASES ?= $(firstword $(wildcard ../shared/cases/public.jsonl.gz) conformance/cases/stored.jsonl.gz)
FUZZ_TARGETS ?= $(basename $(notdir $(wildcard fuzz/fuzz_targets/*.rs)))
FUZZ_SECONDS ?= 600

SOURCES := Cargo.toml Cargo.lock $(shell find src -type f)
RUNNER := cargo run --quiet --locked --package kubeverdict-runner --
BINDGEN := cargo run --quiet --locked --package kubeverdict-bindgen --
WASM := --locked --target wasm32-unknown-unknown --target-dir target/wasm --no-default-features
BUILT := target/wasm/wasm32-unknown-unknown
BASELINES := --package kubeverdict-baselines
NPM := npm --prefix playground
RENDERERS := scripts/with-programs helm,kustomize
CLIPPY := cargo clippy --locked

.PHONY: run policy playground serve docs test native e2e lint bench fuzz
.DELETE_ON_ERROR:
# Both policies are built at the same path.
.NOTPARALLEL:

run: $(MODULE)
ifdef FILE
	@$(RUNNER) run --module $(MODULE) --settings $(SETTINGS) $(FILE)
else
	@$(RUNNER) run --module $(MODULE) --settings $(SETTINGS) examples/manifests/*.yaml || [ $$? = 1 ]
endif

policy: $(DIST)/kubeverdict.wasm $(DIST)/kubeverdict-crds.wasm

$(DIST)/kubeverdict.wasm: FEATURES := policy
$(DIST)/kubeverdict-crds.wasm: FEATURES := policy,crds
$(DIST)/kubeverdict.wasm $(DIST)/kubeverdict-crds.wasm: $(SOURCES) $(METADATA)
	scripts/wasm-cargo rustc $(WASM) --lib --crate-type cdylib --profile $(POLICY_PROFILE) --features $(FEATURES) -- $(SMALLER)
	@mkdir -p $(DIST)
	$(RUNNER) annotate --metadata $(METADATA) --output $@ $(BUILT)/$(POLICY_PROFILE)/kubeverdict.wasm

playground: $(DIST)/npm/core.js playground/node_modules
	$(NPM) run build

serve: playground
	$(NPM) run serve

$(DIST)/npm/core.js: $(SOURCES) playground/bindgen/src/main.rs
	scripts/wasm-cargo rustc $(WASM) --lib --crate-type cdylib --profile $(WEB_PROFILE) --features web
	$(BINDGEN) $(BUILT)/$(WEB_PROFILE)/kubeverdict.wasm $(DIST)/npm

playground/node_modules: playground/package-lock.json
	$(NPM) ci --no-audit --no-fund
	@touch $@

# The schema of the project file is made from that of the settings.
docs: native
	conformance/kinds.py target/debug/kubeverdict > docs/kinds.md
	REWRITE_DOCS=1 cargo test --locked --workspace --tests -- is_current --skip project_file
	REWRITE_DOCS=1 cargo test --locked --workspace --lib project_file_is_current

# Built one by one, the tools would each compile the shared crates again, with other features.
test: RUNNER := target/debug/kubeverdict-runner
test: BINDGEN := target/debug/kubeverdict-bindgen
test: native policy playground test-scripts
	$(RENDERERS) cargo test --locked --workspace --no-fail-fast
ifeq ($(MODULES),shipped)
	cargo test --locked --workspace --test module -- --ignored --skip public_
endif
	$(NPM) test
# Cargo shows these as ignored, since they need what the repository does not have.
ifneq ($(wildcard ../shared/cases/public.jsonl.gz),)
	cargo test --locked --workspace --tests -- --ignored public_
endif
ifneq ($(shell command -v kwctl),)
	cargo test --locked --workspace --tests -- --ignored kwctl_
endif

e2e: $(DIST)/kubeverdict.wasm
	cargo test --locked --workspace --test cluster -- --nocapture $(and $(shell command -v policy-server),$(shell command -v kwctl),--ignored)

native:
	cargo build --locked --workspace --bins --tests

.PHONY: test-scripts
test-scripts: native
	scripts/python-tool python -m unittest discover --start-directory tests/scripts

lint: playground/node_modules
	scripts/lint-scripts
	cargo fmt --all --check
	$(CLIPPY) --workspace --all-targets --all-features -- -D warnings
	$(CLIPPY) --no-default-features -- -D warnings
	$(CLIPPY) --no-default-features --features yaml -- -D warnings
	$(CLIPPY) --no-default-features --features rehearse -- -D warnings
	$(CLIPPY) --no-default-features --features policy -- -D warnings
	$(CLIPPY) --no-default-features --features policy,crds -- -D warnings
	$(CLIPPY) --no-default-features --features web -- -D warnings
	$(NPM) run lint
	cargo fmt --manifest-path fuzz/Cargo.toml --check
	$(CLIPPY) --manifest-path fuzz/Cargo.toml --target-dir target --no-default-features -- -D warnings
	scripts/python-tool ruff format --check
	scripts/python-tool ruff check
	scripts/python-tool mypy

bench: policy playground
	cargo build --locked --release --bins --package kubeverdict $(BASELINES) --features scan
	scripts/wasm-cargo rustc $(WASM) --lib --crate-type cdylib --profile wasm $(BASELINES) --features policy -- $(SMALLER)
	PYTHONPATH=conformance:conformance/policy:conformance/rehearse $(RENDERERS) scripts/python-tool python benches/run.py $(BENCH_CASES)

fuzz:
	for target in $(FUZZ_TARGETS); do fuzz/run $$target $(FUZZ_SECONDS) || exit; done
