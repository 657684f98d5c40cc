# shellcheck shell=bash
# Part of an autograder's install.sh, which defines the helpers used here.

oldest_java() { echo 17; }

version_of_java() {
    javac -version | sed -n 's/^javac \([0-9]*\).*/\1/p'
}

install_java() {
    local found=(/usr/lib/jvm/*-"$1"-*/bin/javac)
    [[ -x ${found[0]} ]] || apt_install "openjdk-$1-jdk-headless"
    found=(/usr/lib/jvm/*-"$1"-*/bin/javac)
    point javac "${found[0]}"
}

fetcher_for_java() {
    command -v mvn >/dev/null || apt_install maven
}
