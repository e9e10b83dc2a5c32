# shellcheck shell=bash
# What the scripts of this folder share. Sourcing it changes to the top of the checkout.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# install_packages GROUP...: installs those packages of packages.txt that are missing.
install_packages() {
    local group names name missing=() as_root=()
    while read -r group names; do
        [[ -n $group && " $* " == *" $group "* ]] || continue
        for name in $names; do
            [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$name" 2>/dev/null) == installed ]] || missing+=("$name")
        done
    done <installer/packages.txt
    ((${#missing[@]} > 0)) || return 0

    if ! command -v apt-get >/dev/null; then
        echo "These scripts need Debian's apt. Elsewhere, install the likes of installer/packages.txt, then run:" >&2
        echo "  cmake --preset release && cmake --build --preset release" >&2
        exit 1
    fi
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing: ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2
}

# build TARGET...: builds the release preset, with as many compilers as the cores and the memory allow.
build() {
    local jobs room
    jobs=$(nproc)
    room=$(awk '/^MemAvailable/ { print int($2 / 1500000) }' /proc/meminfo)
    ((room >= jobs)) || jobs=$((room > 0 ? room : 1))
    [[ -f build/release/build.ninja ]] || cmake --preset release --log-level=WARNING >&2
    cmake --build --preset release --parallel "$jobs" --target "$@" >&2
}
