#!/usr/bin/env bash
# Runs clang-tidy on all code, after a build. Arguments, if any, are patterns of the units to check.
#
# It checks the build's unity units, so that Qt's headers are read once for every ten files.
set -euo pipefail
cd "$(dirname "$0")/.."

# Clang cannot read g++'s precompiled headers.
mkdir -p build/tidy
sed -E 's/ -Winvalid-pch -include [^ ]+//' build/release/compile_commands.json >build/tidy/compile_commands.json
run-clang-tidy-22 -p build/tidy -j "$(nproc)" -quiet -config-file .clang-tidy \
    -extra-arg=-Wno-unknown-warning-option -extra-arg=-Wno-error -extra-arg=-w \
    "${@:-/unity_[0-9]+_cxx\.cxx\$|\.cpp\$(?<!compilation.cpp)(?<!resources.cpp)}"
