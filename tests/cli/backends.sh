#!/bin/sh
# A film's pixels do not depend on the backend that steps it.
. "$(dirname "$0")/support.sh"
rm -rf gpu cpu auto ./*.png ./*.shoal

cat >sea.ini <<'END'
[world]
size = 9 5 9
current = 0.2 0 0
frame_rate = 25
[species sardine]
count = 150
spawn_radius = 1
flees = tuna
caught = vanish
[species tuna]
count = 2
length = 0.6
hunts = sardine
[obstacle rock]
center = 1 -1 0
center@9 = -1 -1 0
radius = 0.5
[camera]
mode = orbit
[render]
shutter = 0.5
samples = 3
quality = low
trails = on
END

# draw BACKEND SCENE ARGUMENT...
draw() {
    backend=$1
    shift
    expect 0 "\"backend\": \"$(echo "$backend" | sed s/auto/cpu/)\"" render "$@" --backend "$backend" --size 96x54 --json
}

for backend in gpu cpu auto; do
    mkdir "$backend"
    draw "$backend" sea.ini --steps 300 --frames 1:3 --out "$backend/film%d.png" --out "$backend/film%d.exr" \
        --out "$backend/end.shoal" --out "$backend/film.csv"
    draw "$backend" sea.ini --steps 20 --frames 2:3 --out "$backend/inspected%d.png" --set camera.mode=chase \
        --set render.forces=on --set render.zones=on --set render.cells=on
    draw "$backend" sea.ini --replay gpu/film.csv --frames 2:2 --out "$backend/replayed.png"
done
! cmp -s gpu/film2.png gpu/film3.png || fail "two frames are the same"
diff -r gpu cpu || fail "the cpu backend's files differ"
diff -r gpu auto || fail "auto's files differ"

draw cpu sea.ini --steps 300 --frames 3:3 --out alone.png
cmp alone.png gpu/film3.png || fail "a frame that the cpu steps alone differs"

# A checkpoint holds no trails, so they are whole again only after their length.
for pair in 'gpu cpu' 'cpu gpu'; do
    draw "${pair% *}" sea.ini --steps 90 --out early.shoal
    draw "${pair#* }" early.shoal --steps 210 --frames 3:3 --out resumed.png
    cmp resumed.png gpu/film3.png || fail "a film that goes from one backend to the other differs: $pair"
done
