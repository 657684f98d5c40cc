#!/usr/bin/env bash
# Gradescope runs this once, as it builds the image.
set -euo pipefail
source=$(cd "$(dirname "$0")" && pwd)
[[ -f $source/exercise.zip ]] || source=$source/source
[[ -f $source/exercise.zip ]] || source=/autograder/source

bash "$source/install.sh"
# Marking each starter builds what every submission needs, and proves the toolchains.
export PATH=$source/bin:$PATH:$HOME/.cargo/bin GRADER_CACHE=$source/cache
"$source/grader" autograde --for setup "$source/exercise.zip"
"$source/grader" doctor || true
