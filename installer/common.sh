# shellcheck shell=bash
# What the scripts of this folder share. Sourcing it changes to the top of the checkout.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# listed GROUP...: prints the packages that packages.txt has for those groups on this system.
listed() {
    local group names release=13
    grep --quiet --no-messages '^VERSION_CODENAME=bookworm' /etc/os-release && release=12
    while read -r group names; do
        if [[ -n $group && " $* " == *" ${group%@"$release"} "* ]]; then
            echo "$names"
        fi
    done <installer/packages.txt
}

# install_packages GROUP...: installs those packages of packages.txt that are missing. Where it cannot, it says what is
# needed and goes on: CMake finds the libraries if they are there under other names, and names those that are not.
install_packages() {
    local name missing=() chosen=() unknown=() as_root=()
    for name in $(listed "$@"); do
        [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$name" 2>/dev/null) == installed ]] || missing+=("$name")
    done
    ((${#missing[@]} > 0)) || return 0

    if command -v apt-get >/dev/null; then
        ((EUID == 0)) || as_root=(sudo)
        "${as_root[@]}" apt-get update -qq >&2
        for name in "${missing[@]}"; do
            if [[ $(LC_ALL=C apt-cache policy "$name") == *"Candidate: "[0-9]* ]]; then
                chosen+=("$name")
            else
                unknown+=("$name")
            fi
        done
    else
        unknown=("${missing[@]}")
    fi
    if ((${#chosen[@]} > 0)); then
        echo "Installing: ${chosen[*]}" >&2
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${chosen[@]}" >&2
    fi
    if ((${#unknown[@]} > 0)); then
        echo "Headgate needs what Debian calls: ${unknown[*]}" >&2
        echo "This script cannot install them on this system. It goes on, in case they are there." >&2
    fi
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
