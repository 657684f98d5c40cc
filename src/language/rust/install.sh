# shellcheck shell=bash
# Part of an autograder's install.sh, which defines the helpers used here.

oldest_rust() { echo OLDEST_RUST; }

version_of_rust() {
    rustc --version | sed -n 's/^rustc \([0-9]*\.[0-9]*\).*/\1/p'
}

install_rust() {
    command -v rustup >/dev/null || run_installer https://sh.rustup.rs -y --default-toolchain none
    rustup toolchain install "$1" --profile minimal --no-self-update &&
        point rustc "$(rustup which --toolchain "$1" rustc)" &&
        point cargo "$(rustup which --toolchain "$1" cargo)"
}

fetcher_for_rust() {
    command -v cargo >/dev/null
}
