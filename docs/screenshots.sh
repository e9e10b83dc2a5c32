#!/usr/bin/env bash
# Makes the pictures in docs/images from the demo. Given a folder, it instead fills that with every page, in both
# themes. SIZE and QT_SCALE_FACTOR change the screen.
set -euo pipefail
folder=${1:+$(realpath "$1")}
# shellcheck source=installer/common.sh
source "$(dirname "$0")/../installer/common.sh"

if [[ -z ${ON_OWN_SCREEN:-} ]]; then
    install_packages server console test pictures
    build headgate headgate-console
    ON_OWN_SCREEN=yes exec xvfb-run --auto-servernum --server-args="-screen 0 ${SIZE:-1440x840}x24" docs/screenshots.sh ${folder:+"$folder"}
fi

HEADGATE_HOME=$(mktemp -d)
export HEADGATE_HOME
PATH=$PWD/build/release/bin:$PATH
started=()
trap 'kill "${started[@]}" 2>/dev/null; wait; rm -rf "$HEADGATE_HOME"' EXIT

headgate serve --demo 2>/dev/null &
started+=($!)
sleep 150 # Until a rollout has halted, and the flood shows in the lanes.

for theme in dark ${folder:+light}; do
    printf '[General]\ntheme=%s\n' "$theme" >"$HEADGATE_HOME/console.ini"
    headgate-console --demo &
    started+=($!)
    xdotool search --sync --onlyvisible --name 'Headgate.*demo' windowmove 0 0 windowsize 100% 100% windowfocus --sync
    sleep 3
    if [[ -z $folder ]]; then
        mkdir -p docs/images
        import -window root -strip docs/images/overview.png
        xdotool key ctrl+shift+f sleep 2
        import -window root -strip docs/images/failures.png
    fi
    for page in ${folder:+1 2 3 4 5 6 7 8 9 0 h t u shift+f}; do
        xdotool key "ctrl+$page" sleep 1 key Down sleep 1
        import -window root "$folder/$theme-$page.png"
    done
    kill $!
    wait $!
done
headgate cancel --demo --state unfinished >/dev/null
headgate drain --demo --reason "Done" --wait >/dev/null
