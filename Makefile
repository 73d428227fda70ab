# make run     puts the examples, or FILE="a.yaml b.yaml", through the policy module
# make policy  builds dist/kubeverdict.wasm, and dist/kubeverdict-crds.wasm for custom resources
# make test    runs every test
# make lint    checks formatting, lints and types

MODULE ?= dist/kubeverdict.wasm
SETTINGS ?= examples/settings.yaml

SOURCES := Cargo.toml Cargo.lock $(shell find src -type f)
RUNNER := cargo run --quiet --locked --package kubeverdict-runner --
WASM := --locked --target wasm32-unknown-unknown --target-dir target/wasm --no-default-features
CLIPPY := cargo clippy --locked

.PHONY: run policy test lint
.DELETE_ON_ERROR:
# Both modules are built at the same path.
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
	scripts/wasm-cargo rustc $(WASM) --lib --crate-type cdylib --profile wasm --features $(FEATURES)
	@mkdir -p dist
	$(RUNNER) annotate --metadata metadata.yml --output $@ target/wasm/wasm32-unknown-unknown/wasm/kubeverdict.wasm

test: policy
	cargo test --locked --workspace --no-fail-fast

lint:
	cargo fmt --all --check
	$(CLIPPY) --workspace --all-targets --all-features -- -D warnings
	$(CLIPPY) --no-default-features -- -D warnings
	$(CLIPPY) --no-default-features --features yaml -- -D warnings
	$(CLIPPY) --no-default-features --features policy -- -D warnings
	$(CLIPPY) --no-default-features --features policy,crds -- -D warnings
	scripts/python-tool ruff format --check
	scripts/python-tool ruff check
	scripts/python-tool mypy
