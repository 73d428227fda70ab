# make run         puts the examples, or FILE="a.yaml b.yaml", through the policy module
# make policy      builds dist/kubeverdict.wasm, and dist/kubeverdict-crds.wasm for custom resources
# make playground  builds the npm package in dist/npm, and the static site in dist/playground
# make serve       serves that site on loopback
# make docs        rewrites the generated files in docs/
# make test        runs every test
# make lint        checks formatting, lints and types
# make bench       measures speed, size and memory against their targets
# make fuzz        runs each fuzz target for FUZZ_SECONDS; needs cargo-fuzz

MODULE ?= dist/kubeverdict.wasm
SETTINGS ?= examples/settings.yaml
BENCH_CASES ?= $(firstword $(wildcard ../shared/cases/public.jsonl.gz) conformance/cases/stored.jsonl.gz)
FUZZ_TARGETS ?= $(basename $(notdir $(wildcard fuzz/fuzz_targets/*.rs)))
FUZZ_SECONDS ?= 600

SOURCES := Cargo.toml Cargo.lock $(shell find src -type f)
RUNNER := cargo run --quiet --locked --package kubeverdict-runner --
WASM := --locked --target wasm32-unknown-unknown --target-dir target/wasm --no-default-features
BUILT := target/wasm/wasm32-unknown-unknown
# The linker otherwise pads every address and function index to five bytes.
SHORT_OFFSETS := -C link-arg=--compress-relocations
BASELINES := --package kubeverdict-baselines
NPM := npm --prefix playground
CLIPPY := cargo clippy --locked

.PHONY: run policy playground serve docs test lint bench fuzz
.DELETE_ON_ERROR:
# Both policies are built at the same path.
.NOTPARALLEL:

run: $(MODULE)
ifdef FILE
	@$(RUNNER) run --module $(MODULE) --settings $(SETTINGS) $(FILE)
else
	@$(RUNNER) run --module $(MODULE) --settings $(SETTINGS) examples/manifests/*.yaml || [ $$? = 1 ]
endif

policy: dist/kubeverdict.wasm dist/kubeverdict-crds.wasm

dist/kubeverdict.wasm: FEATURES := policy
dist/kubeverdict-crds.wasm: FEATURES := policy,crds
dist/kubeverdict.wasm dist/kubeverdict-crds.wasm: $(SOURCES) metadata.yml
	scripts/wasm-cargo rustc $(WASM) --lib --crate-type cdylib --profile wasm --features $(FEATURES) -- $(SHORT_OFFSETS)
	@mkdir -p dist
	$(RUNNER) annotate --metadata metadata.yml --output $@ $(BUILT)/wasm/kubeverdict.wasm

playground: dist/npm/core.js playground/node_modules
	$(NPM) run build

serve: playground
	$(NPM) run serve

dist/npm/core.js: $(SOURCES) $(wildcard playground/package/*)
	scripts/wasm-cargo rustc $(WASM) --lib --crate-type cdylib --profile web --features web
	cargo run --quiet --locked --package kubeverdict-bindgen -- $(BUILT)/web/kubeverdict.wasm dist/npm
	cp playground/package/* LICENSE dist/npm

playground/node_modules: playground/package-lock.json
	$(NPM) ci --no-audit --no-fund
	@touch $@

docs:
	cargo build --locked
	conformance/kinds.py target/debug/kubeverdict > docs/kinds.md
	REWRITE_DOCS=1 cargo test --locked is_current

test: policy playground
	cargo test --locked --workspace --no-fail-fast
	cargo test --locked --no-default-features --features policy --test custom_small_build
	$(NPM) test

lint: playground/node_modules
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
	scripts/wasm-cargo rustc $(WASM) --lib --crate-type cdylib --profile wasm $(BASELINES) --features policy -- $(SHORT_OFFSETS)
	PYTHONPATH=conformance scripts/python-tool python benches/run.py $(BENCH_CASES)

fuzz:
	for target in $(FUZZ_TARGETS); do fuzz/run $$target $(FUZZ_SECONDS) || exit; done
