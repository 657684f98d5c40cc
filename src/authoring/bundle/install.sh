#!/usr/bin/env bash
# Leaves a grader that runs on this machine in ./grader, and installs the toolchains that it lacks.
# Name the languages to install, or none for all that the exercise has.
set -euo pipefail
cd "$(dirname "$0")"
export PATH=$PATH:$HOME/.cargo/bin DEBIAN_FRONTEND=noninteractive

apt_install() {
    local as_root=()
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update
    "${as_root[@]}" apt-get install --yes --no-install-recommends "$@"
}

install_rust() {
    command -v cc >/dev/null || apt_install gcc libc6-dev
    local versions
    versions=$(printf '%s\n' OLDEST_RUST "$(rustc --version 2>/dev/null | cut -d ' ' -f 2)" | sort -V)
    [[ $versions == OLDEST_RUST$'\n'* ]] && return
    command -v curl >/dev/null || apt_install curl ca-certificates
    curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal
    export PATH=$HOME/.cargo/bin:$PATH
}

# The bundled program needs the processor and the C library of the machine that it was built on.
if ! { chmod +x grader && ./grader --version; } 2>/dev/null; then
    install_rust
    command -v unzip >/dev/null || apt_install unzip
    build=$(mktemp -d)
    unzip -q grader-source.zip -d "$build"
    cargo build --release --locked --manifest-path "$build/Cargo.toml" --target-dir "$build/target"
    cp "$build/target/release/grader" grader
    rm -rf "$build"
fi

(($#)) || set -- LANGUAGES
for language in "$@"; do
    case $language in
    rust) install_rust ;;
    java)
        release=$(javac -version 2>&1 | sed -n 's/^javac \([0-9]*\).*/\1/p' || true)
        ((${release:-0} >= 17)) || apt_install openjdk-17-jdk-headless
        ;;
    python) command -v python3 >/dev/null || apt_install python3 ;;
    esac
done
