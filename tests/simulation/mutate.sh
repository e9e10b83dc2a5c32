#!/usr/bin/env bash
# Shows that the checkers can fail: plants faults in a copy of the source, one at a time, and expects
# the fault simulation to catch each.
set -euo pipefail
cd "$(dirname "$0")/../.."
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
git ls-files -z | xargs -0 cp --parents -t "$copy"
cd "$copy"
cmake --preset release -DHEADGATE_CONSOLE=OFF -DCMAKE_CXX_FLAGS_RELEASE=-O0 >/dev/null

# plant NAME FILES EDIT EXPECTED: the edit must change each of the files.
plant() {
    local name=$1 edit=$3 expected=$4 files file verdict
    read -ra files <<<"$2"
    for file in "${files[@]}"; do
        sed -i.clean "$edit" "$file"
        if cmp -s "$file" "$file.clean"; then
            echo "$name: $file no longer has the line to change." >&2
            exit 1
        fi
    done
    cmake --build --preset release --target headgate-fault-simulation >/dev/null
    verdict=$(build/release/bin/headgate-fault-simulation 1 1000 2>/dev/null) || true
    echo "$name: $verdict"
    if [[ $verdict != *"$expected"* ]]; then
        echo "It was not caught as: $expected" >&2
        exit 1
    fi
    for file in "${files[@]}"; do
        cp "$file.clean" "$file"
    done
}

plant "An off-by-one cap" models/core/scheduling/constraints.cpp 's/inProgress >= globalCap/inProgress > globalCap/' \
    "started over the global cap"
plant "A dropped lease check" app/engine/ledger.cpp 's/duties = leading ?/duties = bidding ?/' "without the lease started a build"
plant "A double dispatch" app/engine/dispatcher.cpp 's/ && build.term == state.lease.term//' "was started twice"
plant "Keys with no random part" app/engine/ledger.cpp 's/draft.salt = tenDigitsFrom(random_)/draft.salt = 0/' \
    "succeeded without having run"
plant "A loss that is forgotten" app/engine/ledger.cpp 's/continuity_ != Continuity::WentBack && ledUntilTheMove/ledUntilTheMove/' \
    "knew to have lost commits"
plant "A pin's end deploys what is no longer wanted" "models/core/environments/needs.cpp models/core/environments/wanted.cpp" \
    's/build->parked && (/false \&\& (/; s/parked = anew ?/parked = false ?/' \
    "left while it was pinned"
plant "A request with no commit passes a hold" models/core/environments/rejections.cpp 's/return !pinned && holdOn/return false \&\& holdOn/' \
    "could carry a release past its rollout"
plant "A retry revives a closed preview" "models/core/environments/wanted.cpp models/core/scheduling/intake.cpp" \
    's/return !environment || (/return true || (/; s/Wish::Gone && !ask.pushed/Wish::Gone \&\& false/' "is closed, and still live"
plant "An earlier commit stands in unchecked" models/core/environments/conditions.cpp 's/unmetConditions(state, site, each->commit).empty() && //' \
    "does not meet its conditions"
