#!/usr/bin/env bash
# Makes build/release/headgate_VERSION_ARCH.deb, and checks it with lintian.
set -euo pipefail
# shellcheck source=installer/common.sh
source "$(dirname "$0")/common.sh"

install_packages server console package
build headgate headgate-console manuals
cd build/release
cpack
lintian --fail-on error headgate_*.deb
