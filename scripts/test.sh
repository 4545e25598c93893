# shellcheck shell=bash
# The test command of ./dev. The cheapest parts come first.

run_tests() {
  case ${1:-all} in
    all) test_lint; test_native; test_wasm; test_browser; test_servers ;;
    quick) lint_rust; test_native ;;
    lint | native | wasm | browser) "test_$1" ;;
    servers) test_servers "${@:2}" ;;
    *) usage >&2 && exit 2 ;;
  esac
  say "Passed in $((SECONDS / 60)) min $((SECONDS % 60)) s"
}

lint_rust() {
  need_rust
  say "rustfmt and Clippy"
  cargo fmt --all --check
  cargo clippy --locked --workspace --all-targets -- --deny warnings
}

test_lint() {
  lint_rust
  say "Clippy for WebAssembly"
  cargo clippy --locked --package hivesmith-web --all-targets --target wasm32-unknown-unknown -- --deny warnings
  say "rustfmt and Clippy for the fuzz targets"
  cp Cargo.lock fuzz/
  cargo fmt --manifest-path fuzz/Cargo.toml --check
  cargo clippy --manifest-path fuzz/Cargo.toml --target-dir "${CARGO_TARGET_DIR:-target}" --all-targets \
    --no-default-features -- --deny warnings
  need shellcheck ruff mypy
  say "shellcheck, ruff and mypy"
  shellcheck --external-sources dev .ci/run scripts/*.sh scripts/servers/{beeline,private-hive} benches/prepare-fetch
  ruff format --no-cache --check benches scripts
  ruff check --no-cache benches scripts
  mypy --config-file benches/pyproject.toml --cache-dir target/mypy benches scripts/*.py
}

test_native() {
  need_rust
  say "Native tests"
  cargo test --locked --workspace --exclude hivesmith-proof
}

test_wasm() {
  need_rust
  need wasm-pack
  need_wasm_bindgen
  need_browser
  need_command chromedriver chromium-driver
  need_command python3 python3
  say "WebAssembly tests in headless Chromium"
  mkdir -p target
  python3 - "$CHROMIUM" >target/webdriver.json <<'END'
import json, sys
flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
print(json.dumps({"goog:chromeOptions": {"binary": sys.argv[1], "args": flags}}))
END
  WASM_BINDGEN_TEST_WEBDRIVER_JSON=$PWD/target/webdriver.json WASM_BINDGEN_TEST_TIMEOUT=120 \
    wasm-pack test --headless --chrome --chromedriver "$(command -v chromedriver)" --mode no-install . --locked
}

need_browser_tests() {
  need_browser
  need_command npm npm nodejs 22
  attempt playwright-core npm ci --prefix tests/browser --no-audit --no-fund
}

test_browser() {
  build
  say "Clippy for the command with the site inside"
  cargo clippy --locked --package hivesmith-cli --features embed-site --all-targets -- --deny warnings
  need_browser_tests
  need_firefox
  install_private_hive
  start_bigquery
  say "The built page in Chromium and Firefox"
  npm run --prefix tests/browser --if-present check
  npm test --prefix tests/browser
  stop_servers
}

test_servers() {
  need_rust
  # Built first, so that the servers do not wait for the compiler.
  cargo test --locked --package hivesmith-proof --no-run
  cargo build --locked --package hivesmith-cli
  export HIVESMITH_COMMAND=${CARGO_TARGET_DIR:-$PWD/target}/debug/hivesmith
  install_private_hive
  (need_kerberos) # Its folder has an openssl and other programs that must not stay on PATH.
  need_command mvn maven maven 3.9 # It builds a generated SerDe.
  need_java 17
  export JAVA_HOME=${java_home:?}
  start_servers hive4 hive3 hive2 spark
  say "Tests on real servers"
  cargo test --locked --package hivesmith-proof -- "$@"
  stop_servers
}
