BUILDLORE := target/release/buildlore
TOOLS := scripts/with-tools
SCRIPTS := scripts/* .ci/run $(wildcard tests/gpu-builds/*.sh)
PORT ?= 8080

.PHONY: serve site check test answers lint verify package bench fuzz

serve: site ## Build the site and serve it on loopback
	$(BUILDLORE) serve --app target/web-app --port $(PORT)

site: ## Write the site to dist/
	scripts/setup site
	$(TOOLS) trunk build --release --locked

check: ## Review the entries; needs only Rust
	cargo run --release --locked --quiet -- check --strict

test: ## Run every check
	scripts/setup test
	$(MAKE) check lint site
	cargo test --release --locked --workspace
	@if grep -qs '^12\.' /etc/debian_version; then scripts/setup verify --quick && $(BUILDLORE) verify --quick --no-record; \
	else echo "Reproductions are written for Debian 12, so they are skipped here."; fi
	cd tests/browser && node --test --test-concurrency=1 --test-reporter=spec *.test.js

answers: ## Record the answers to the whole logs in tests/logs, after a change that is meant
	RECORD_ANSWERS=1 cargo test --release --locked --test cli whole_logs -- --nocapture

lint:
	cargo fmt --all --check
	cargo fmt --check --manifest-path bench/Cargo.toml
	cargo fmt --check --manifest-path fuzz/Cargo.toml
	cargo fmt --check --manifest-path indexer/Cargo.toml
	cargo clippy --locked --manifest-path indexer/Cargo.toml --target-dir target --all-targets -- -D warnings
	cargo clippy --locked --workspace --all-targets -- -D warnings
	cargo clippy --locked --manifest-path bench/Cargo.toml --target-dir target -- -D warnings
	cargo clippy --locked --manifest-path fuzz/Cargo.toml --target-dir target -- -D warnings
	$(TOOLS) cargo clippy --locked -p buildlore-app --features browser --target wasm32-unknown-unknown -- -D warnings
	$(TOOLS) shellcheck $(SCRIPTS)
	$(TOOLS) actionlint
	tests/browser/node_modules/.bin/tsc -p site/assets/tsconfig.page.json
	tests/browser/node_modules/.bin/tsc -p site/assets/tsconfig.workers.json
	tests/browser/node_modules/.bin/tsc -p bench/tsconfig.json

verify: ## Install what every reproduction needs, then run them all
	scripts/setup verify $(VERIFY_FLAGS)
	$(BUILDLORE) verify $(VERIFY_FLAGS)

package: site ## Write a release archive to target/package/
	scripts/package

bench: site ## Compare with the peers on a folder of logs: make bench LOGS=folder
	@test -d "$(LOGS)" || { echo "Name a folder of logs: make bench LOGS=folder" >&2; exit 2; }
	scripts/setup bench
	cargo run --release --locked --quiet --manifest-path bench/Cargo.toml --target-dir target -- "$(LOGS)"
	node bench/page.js

fuzz: ## Fuzz the log reader, the entry parser and the search query for ten minutes each
	scripts/fuzz
