#!/usr/bin/env bash
# Leaves a grader that runs on this machine in ./grader, and installs each language at the version
# that the exercise was audited with. ./bin, put first on the PATH, then leads to those versions.
# Name the languages to install, or none for all that the exercise has.
set -euo pipefail
cd "$(dirname "$0")"
export PATH=$PWD/bin:$PATH:$HOME/.cargo/bin:$HOME/.local/bin DEBIAN_FRONTEND=noninteractive

# Each is LANGUAGE=VERSION. A language that was not audited has no version, and any will do.
audited=(VERSIONS)
# The languages for which the exercise has libraries to fetch.
with_libraries="LIBRARIES"

apt_install() {
    local as_root=()
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update && "${as_root[@]}" apt-get install --yes --no-install-recommends "$@"
}

# run_installer ADDRESS [ARGUMENT...]
run_installer() {
    command -v curl >/dev/null || apt_install curl ca-certificates
    curl --proto '=https' --tlsv1.2 -LsSf "$1" | sh -s -- "${@:2}"
}

# point NAME PROGRAM makes the command NAME run PROGRAM.
point() {
    [[ -x $2 ]] || return 1
    mkdir -p bin
    printf '#!/usr/bin/env bash\nexec %q "$@"\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
    hash -r
}

# Prints the version of a language that is on the PATH, or nothing.
version_of() {
    "version_of_$1" 2>/dev/null || true
}

# is_at_least LANGUAGE VERSION
is_at_least() {
    printf '%s\n' "$2" "$(version_of "$1")" | sort --version-sort --check=quiet
}

# INSTALLERS

# provide LANGUAGE VERSION
provide() {
    local version=$2
    [[ $1 != rust ]] || command -v cc >/dev/null || apt_install gcc libc6-dev
    if [[ -z $version ]]; then
        version=$("oldest_$1")
        is_at_least "$1" "$version" && return
    fi
    [[ $(version_of "$1") == "$version" ]] && return
    "install_$1" "$version" || true
    [[ $(version_of "$1") == "$version" ]] && return
    echo "error: the exercise needs $1 $version, which could not be installed. The lines above say why." >&2
    echo "Choose a base image that has it, or package the exercise with a version that this one has." >&2
    exit 1
}

# The bundled program needs the processor and the C library of the machine that it was built on.
if ! { chmod +x grader && ./grader --version; } 2>/dev/null; then
    if [[ ! -f grader-source.zip ]]; then
        ./grader --version || echo "error: the grader does not run here. Package the exercise on an older Linux." >&2
        exit 1
    fi
    provide rust ""
    command -v unzip >/dev/null || apt_install unzip
    build=$(mktemp -d)
    unzip -q grader-source.zip -d "$build"
    cargo build --release --locked --manifest-path "$build/Cargo.toml" --target-dir "$build/target"
    cp "$build/target/release/grader" grader
    rm -rf "$build"
fi

for entry in "${audited[@]}"; do
    if (($# == 0)) || [[ " $* " == *" ${entry%=*} "* ]]; then
        provide "${entry%=*}" "${entry#*=}"
        [[ " $with_libraries " != *" ${entry%=*} "* ]] || "fetcher_for_${entry%=*}"
    fi
done
