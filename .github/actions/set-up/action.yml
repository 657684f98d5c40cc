name: Set up
description: Prepares Ubuntu for the tests

runs:
  using: composite
  steps:
    # Snapshots quote the compiler, and clippy gains lints, so the version is fixed. It is the
    # oldest that Cargo.toml allows.
    - run: rustup toolchain install 1.95 --profile minimal --component rustfmt,clippy && rustup default 1.95
      shell: bash
    # Ubuntu restricts user namespaces, and the confinement tests may not be skipped.
    - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      shell: bash
