#!/bin/sh
# Drives the real window. Run it under xvfb-run.
. "$(dirname "$0")/../cli/support.sh"

# Tries a command for up to a minute.
await() {
    for _ in $(seq 300); do
        "$@" && return
        sleep 0.2
    done
    fail "waited in vain for: $*"
}

titled() {
    xdotool search --name "$1" >window.txt
}

screenshot() {
    xwd -silent -id "$window" | xwdtopnm 2>/dev/null | pamdepth 255 >"$1"
}

changed() {
    screenshot now.ppm
    ! cmp -s now.ppm paused.ppm
}

unchanged() {
    ! changed
}

# The water is blue, so pixels with much red are fish.
fish_pixels() {
    pamchannel -infile "$1" 0 | pamtopnm -assume | pgmhist -machine |
        awk '$1 > 110 { sum += $2 } END { print sum + 0 }'
}

SHOAL_STRICT_GL=1 "$SHOAL" view school --size 640x400 --set sardine.count=300 &
viewer=$!
trap 'kill $viewer 2>/dev/null || true' EXIT
await titled 'Shoal: school, 300 fish, step [1-9]'
window=$(cat window.txt)
xdotool mousemove --window "$window" 300 200 windowfocus --sync "$window" key space
await titled paused
step=$(xdotool getwindowname "$window" | sed 's/.*step \([0-9]*\).*/\1/')
xdotool key period
await titled "step $((step + 1)), paused"

screenshot paused.ppm
[ "$(fish_pixels paused.ppm)" -gt 200 ] || fail "no fish on the screen"
xdotool mousedown 1 sleep 0.5 mousemove_relative 60 20 sleep 0.5 mouseup 1
await changed
xdotool key Home
await unchanged
xdotool key c
await titled 'chase camera'
xdotool keydown w
await titled 'free camera'
xdotool keyup w key Home
await unchanged
xdotool key k
await changed

xdotool key Escape
wait $viewer || fail "the viewer ended with status $?"

export MESA_GL_VERSION_OVERRIDE=4.1
expect 1 'OpenGL 4.1.*needs 4.3' view pair
