#!/usr/bin/env bash
# Installs what is missing, builds, and opens the console with the arguments given.
set -euo pipefail
started_in=$PWD
# shellcheck source=installer/common.sh
source "$(dirname "$0")/common.sh"

install_packages server console
build headgate headgate-console
programs=$PWD/build/release/bin
cd "$started_in"

if [[ -z ${DISPLAY:-}${WAYLAND_DISPLAY:-}${QT_QPA_PLATFORM:-} ]]; then
    echo "There is no display, so this runs 'headgate serve' instead of the console." >&2
    exec "$programs/headgate" serve "$@"
fi
exec "$programs/headgate-console" "$@"
