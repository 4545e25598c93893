# shellcheck shell=bash
# The serve, build and bench commands of ./dev.

need_page_tools() {
  need_rust
  need trunk binaryen
  need_wasm_bindgen
  export TRUNK_SKIP_VERSION_CHECK=true
}

serve() {
  need_page_tools
  # Not into dist/, which may be under test or about to be packed.
  mkdir -p target
  exec trunk serve --release --locked --address 127.0.0.1 --disable-address-lookup --dist target/served "$@"
}

build() {
  local linker=
  need_page_tools
  say "Building the site in dist/"
  trunk build --release --locked
  say "Building target/release/hivesmith"
  if have_portable_linker; then need_portable_linker; fi
  cargo rustc --release --locked --package hivesmith-cli --bin hivesmith --features embed-site -- \
    ${linker:+"-Clinker=$linker"}
}

bench() {
  local peers
  # shellcheck disable=SC2154 # tools.sh sets cache.
  peers=$cache/bench-peers-$(cksum <benches/requirements.txt | cut -d' ' -f1)
  install_once "$peers" make_venv --requirement benches/requirements.txt
  if [[ " $* " != *" --help "* ]]; then
    build
    cargo build --release --locked --package hivesmith-hs2 --example fetch
    need_browser
  fi
  exec "$peers/bin/python" -B benches/run.py --inputs "$cache/bench-inputs" "$@"
}
