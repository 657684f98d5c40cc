#!/usr/bin/env bash
# Gradescope runs this for each submission. If the grader itself fails there are no results, which
# Gradescope shows as a failure of the autograder.
set -euo pipefail
root=$(cd "$(dirname "$0")" && pwd)
[[ -d $root/source ]] || root=$(dirname "$root")

export HOME=${HOME:-/root}
export PATH=$root/source/bin:$PATH:$HOME/.cargo/bin GRADER_CACHE=$root/source/cache
cd "$root"
exec source/grader autograde --for gradescope source/exercise.zip FLAGS
