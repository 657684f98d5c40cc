# shellcheck shell=bash
# Part of an autograder's install.sh, which defines the helpers used here.

oldest_python() { echo 3.9; }

version_of_python() {
    python3 --version | sed -n 's/^Python \([0-9]*\.[0-9]*\).*/\1/p'
}

install_python() {
    if "python$1" --version >/dev/null 2>&1 || apt_install "python$1"; then
        point python3 "$(command -v "python$1")" && return
    fi
    command -v uv >/dev/null || run_installer https://astral.sh/uv/install.sh
    uv python install "$1" && point python3 "$(uv python find "$1")"
}

fetcher_for_python() {
    python3 -m pip --version >/dev/null 2>&1 || python3 -m ensurepip || apt_install python3-pip
}
