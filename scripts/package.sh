# shellcheck shell=bash disable=SC2154 # tools.sh sets cache.
# The package and audit commands of ./dev, and the linker that makes the binary portable.

package() {
  # Taken before ./dev puts its own Rust on PATH, to install from git as a user would.
  local users_path=$PATH version platform stage
  audit licenses sources
  build
  have_portable_linker || say "This binary needs a system as new as this one: see docs/install.md"
  need_command python3 python3
  version=$(target/release/hivesmith --version | cut -d' ' -f2)
  platform=$(rustc --print host-tuple)
  rm -rf target/archives

  stage=target/archives/hivesmith-$version-$platform
  mkdir -p "$stage/completions"
  cp target/release/hivesmith "$stage"
  "$stage/hivesmith" completions bash >"$stage/completions/hivesmith.bash"
  "$stage/hivesmith" completions zsh >"$stage/completions/_hivesmith"
  "$stage/hivesmith" completions fish >"$stage/completions/hivesmith.fish"
  pack "$stage" command page

  stage=target/archives/hivesmith-$version-site
  cp -R dist "$stage"
  pack "$stage" page

  need_browser_tests
  say "Trying both archives, and cargo install from git"
  PROGRAM_ARCHIVE=$PWD/target/archives/hivesmith-$version-$platform.tar.gz SITE_ARCHIVE=$PWD/$stage.tar.gz \
    OLD_LINUX=$(! have_portable_linker || portable_linker_home) USERS_PATH=$users_path:$PATH \
    npm run --prefix tests/browser packages
  ls -l target/archives
}

# pack FOLDER PART...: adds the licences that these parts need, and turns FOLDER into FOLDER.tar.gz.
pack() {
  local rust_docs
  rust_docs=$(rustc --print sysroot)/share/doc/rust
  cp LICENSE "$1"
  cp "$rust_docs/COPYRIGHT-library.html" "$1/NOTICES-RUST.html"
  python3 scripts/notices.py --standard-texts "$rust_docs/licenses" "${@:2}" >"$1/NOTICES.txt"
  tar --create --gzip --owner=0 --group=0 --file "$1.tar.gz" --directory "$(dirname "$1")" "$(basename "$1")"
  rm -r "$1"
}

# audit [CHECK...]: the advisories are fetched from GitHub, and the other checks need no network.
audit() {
  need_rust
  need cargo-deny
  [ $# -gt 0 ] || set -- licenses sources advisories
  say "Checking the dependencies' $*"
  cargo deny --locked --workspace check "$@"
}

have_portable_linker() {
  have micromamba && [ "$(uname -sm)" = "Linux x86_64" ]
}

portable_linker_home() {
  echo "$cache/gcc-$(version_of gcc)-glibc-$(version_of glibc)"
}

# Clusters run old Linux, and a binary needs the glibc that it was linked against, or a newer one.
need_portable_linker() {
  install_once "$(portable_linker_home)" install_portable_linker
  # shellcheck disable=SC2034 # build.sh reads it.
  linker=$(portable_linker_home)/bin/x86_64-conda-linux-gnu-gcc
}

install_portable_linker() {
  attempt "the linker for old Linux" micromamba create --yes --quiet --prefix "$1" --channel conda-forge \
    "gcc_impl_linux-64=$(version_of gcc)" "sysroot_linux-64=$(version_of glibc)"
  # They would make the binary look for libraries in this folder, on every machine that runs it.
  rm "$1"/lib/gcc/*/*/specs
}
