#!/bin/sh
# Pictures and numbered frames.
. "$(dirname "$0")/support.sh"
rm -f ./*.png

draw() {
    status=$1 words=$2
    shift 2
    expect "$status" "$words" render reef --size 96x54 --set render.quality=low \
        --set seabed.resolution=16 --set sardine.count=200 "$@"
}

draw 0 '"ms_per_frame"' --steps 3 --frames 1:4 --out 'whole%02d.png' --json
same "frames written" "$(echo whole*.png)" "whole01.png whole02.png whole03.png whole04.png"
draw 0 '"meshes"' --steps 3 --frames 4:4 --out part.png --json
cmp whole04.png part.png || fail "a frame drawn alone differs from the same frame of the run"
! cmp -s whole03.png whole04.png || fail "two frames are the same"

draw 2 'a file of its own' --frames 1:2 --out one.png
draw 2 'first_frame' --frames 0:2 --out 'f%d.png'
draw 2 "cannot be '3:1'" --frames 3:1 --out 'f%d.png'
draw 1 'absent/a.png' --out absent/a.png
