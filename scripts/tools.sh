# shellcheck shell=bash
# Gets tools, and puts them on PATH. Sourced from the top of the checkout.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/hivesmith
# Unless its own folder is somewhere on PATH, cargo prefers the Clippy and rustfmt in there to ours.
PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin

say() { printf '\n==> %s\n' "$*" >&2; }
fail() { printf 'dev: %s\n' "$*" >&2 && exit 1; }
have() { command -v "$1" >/dev/null; }

listed() { awk -v tool="$1" -v column="$2" '$1 == tool { print $column }' dev-tools.txt; }
version_of() { listed "$1" 2; }

# attempt TOOL COMMAND...: runs one step of an installation, and names both if it fails.
attempt() {
  "${@:2}" >&2 || fail "cannot get $1. Install it with:$(printf ' %q' "${@:2}")"
}

# install_once FOLDER FUNCTION ARGUMENT...: calls FUNCTION FOLDER ARGUMENT..., unless that once succeeded.
install_once() {
  [ ! -e "$1/.installed" ] || return 0
  say "Installing $(basename "$1") in $cache"
  rm -rf "$1"
  mkdir -p "$cache"
  "$2" "$1" "${@:3}"
  touch "$1/.installed"
}

# need TOOL...: tools from dev-tools.txt.
need() {
  local tool version source
  for tool; do
    version=$(version_of "$tool")
    if have micromamba; then source=$(listed "$tool" 3); else source=$(listed "$tool" 4); fi
    case $source in
      system) need_command "${tool%-compiler}" "$tool" ;;
      trunk) ;; # Trunk downloads a wasm-opt that suits it; the one in Debian 12 is too old.
      *) provide "$source" "$tool" "$version" ;;
    esac
  done
}

# provide SOURCE PACKAGE VERSION
provide() {
  install_once "$cache/$2-$3" "from_$1" "$2" "$3"
  PATH=$cache/$2-$3/bin:$PATH
}

from_conda() {
  local packages=("$2=$3")
  [ "$2" != rust ] || packages+=("rust-std-wasm32-unknown-unknown=$3")
  attempt "$2" micromamba create --yes --quiet --prefix "$1" --channel conda-forge "${packages[@]}"
}

from_rustup() {
  have rustup || fail "cannot get Rust without rustup or micromamba. Install rustup with:" \
    "curl --proto =https -sSf https://sh.rustup.rs | sh"
  attempt rust env RUSTUP_HOME="$1" rustup toolchain install "$3" --no-self-update --profile minimal \
    --component clippy,rustfmt --target wasm32-unknown-unknown
  ln -s "$1"/toolchains/*/bin "$1/bin"
}

from_cargo() {
  # Light optimisation builds much sooner, and these tools run for only seconds.
  attempt "$2" env CARGO_PROFILE_RELEASE_OPT_LEVEL=1 cargo install "$2" --version "$3" --locked --root "$1"
}

# Only the tool goes on PATH, not the Python that comes with it.
from_pip() {
  make_venv "$1/venv" "$2==$3"
  mkdir "$1/bin"
  ln -s "$1/venv/bin/$2" "$1/bin/"
}

# make_venv FOLDER PIP_ARGUMENT...
make_venv() {
  need_command python3 python3
  python3 -c 'import ensurepip' 2>/dev/null || from_system python3-venv
  attempt "a Python environment" python3 -m venv "$1"
  attempt "${*:2}" "$1/bin/pip" install --quiet --disable-pip-version-check "${@:2}"
}

# from_system PACKAGE: by its Debian name, which is translated where another system's differs.
from_system() {
  local manager name=$1 as_root=env
  for manager in apt-get dnf pacman brew none; do have "$manager" && break; done
  case $manager:$1 in
    none:*) fail "cannot get $1: there is no apt-get, dnf, pacman or brew. Install it, and put it on PATH." ;;
    apt-get:*) ;;
    dnf:chromium-driver | brew:chromium-driver) name=chromedriver ;;
    pacman:chromium-driver) name=chromium ;;
    dnf:shellcheck) name=ShellCheck ;;
    brew:npm) name=node ;;
    *:firefox-esr) name=firefox ;;
    *:thrift-compiler) name=thrift ;;
    dnf:openjdk-8-*) name=java-1.8.0-openjdk-devel ;;
    dnf:openjdk-17-*) name=java-17-openjdk-devel ;;
    pacman:openjdk-*) name=jdk${1//[^0-9]/}-openjdk ;;
    brew:openjdk-*) name=temurin@${1//[^0-9]/} ;;
  esac
  [ "$(id -u)" = 0 ] || as_root=sudo
  say "Installing $name with $manager"
  case $manager in
    apt-get)
      # One unreachable source fails the update, but seldom the installation.
      "$as_root" apt-get update -qq >&2 || true
      attempt "$1" "$as_root" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$name"
      ;;
    dnf) attempt "$1" "$as_root" dnf install -y "$name" ;;
    pacman) attempt "$1" "$as_root" pacman -S --needed --noconfirm "$name" ;;
    brew) attempt "$1" brew install "$name" ;;
  esac
}

# need_command COMMAND SYSTEM_PACKAGE [CONDA_PACKAGE VERSION]: a tool of which the one on PATH will do.
need_command() {
  if have "$1"; then
    return
  elif [ $# -gt 2 ] && have micromamba; then
    provide conda "$3" "$4"
  else
    from_system "$2"
  fi
  have "$1" || fail "$2 is installed, but $1 is not on PATH"
}

need_rust() {
  need_command cc gcc
  need rust
}

need_wasm_bindgen() {
  provide cargo wasm-bindgen-cli "$(awk -F'"' '$0 == "name = \"wasm-bindgen\"" { getline; print $2 }' Cargo.lock)"
}

need_browser() {
  if [ -z "${CHROMIUM:-}" ]; then
    CHROMIUM=$(command -v chromium || command -v chromium-browser || command -v google-chrome) ||
      { need_command chromium chromium && CHROMIUM=$(command -v chromium); }
  fi
  export CHROMIUM
}

need_firefox() {
  if [ -z "${FIREFOX:-}" ]; then
    FIREFOX=$(command -v firefox-esr || command -v firefox) ||
      { from_system firefox-esr && FIREFOX=$(command -v firefox-esr || command -v firefox); }
  fi
  export FIREFOX
}

# need_java MAJOR: sets java_home to that JDK. JAVA8_HOME and JAVA17_HOME name one.
need_java() {
  local chosen=JAVA$1_HOME
  java_home=${!chosen:-$(installed_java "$1")}
  if [ -n "$java_home" ]; then
    return
  elif have micromamba; then
    install_once "$cache/openjdk-$1" from_conda openjdk "$1"
    java_home=$cache/openjdk-$1
    [ ! -d "$java_home/lib/jvm" ] || java_home=$java_home/lib/jvm
  else
    say "Where the system has no package of JDK $1, install micromamba, or set $chosen"
    from_system "openjdk-$1-jdk-headless"
    java_home=$(installed_java "$1")
    [ -n "$java_home" ] || fail "cannot find JDK $1. Set $chosen to its folder."
  fi
}

installed_java() {
  local home
  for home in /usr/lib/jvm/* /Library/Java/JavaVirtualMachines/*/Contents/Home; do
    if [ -x "$home/bin/javac" ] && "$home/bin/javac" -version 2>&1 | grep -Eq "^javac (1\.)?$1(\.|$)"; then
      echo "$home"
      return
    fi
  done
}
