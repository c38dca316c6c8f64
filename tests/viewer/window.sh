#!/bin/sh
# Drives the real window. Run it under xvfb-run.
. "$(dirname "$0")/../cli/support.sh"
rm -f ./*.ini ./*.png ./*.mp4

# Each step of the panel takes a frame, and a single step shows in the title that frames have passed.
settle() {
    step=$(xdotool getwindowname "$window" | sed 's/.*step \([0-9]*\).*/\1/')
    xdotool key period
    await titled "step $((step + 1)), paused"
}

click() {
    xdotool mousemove --window "$window" "$1" "$2" mousedown 1
    settle
    xdotool mouseup 1
    settle
}

# Clicks the middle of the control with that label.
press() {
    label=$1
    await find_control
    click "${place% *}" "${place#* }"
}

find_control() {
    place=$(grep -m 1 -E "^[0-9]+ [0-9]+ $label" widgets.txt | cut -d' ' -f1,2) && [ -n "$place" ]
}

# The picture fills what the panel leaves, and the school is in its middle.
picture=400
width=772
height=500
middle_x=$((width - picture / 2))
middle_y=$((height / 2))

# The fish are silver and the spheres orange. The water has next to no red.
count_pixels() {
    xwd -silent -id "$window" | xwdtopnm 2>/dev/null | pamdepth 255 2>/dev/null | pamcut -left $((width - picture)) |
        pnmtoplainpnm | tail -n +4 | tr -s ' ' '\n' |
        awk "{ level[NR % 3] = \$1 } NR % 3 == 0 && level[1] > 110 && level[0] $1 { count++ } END { print count + 0 }"
}

# An ffmpeg that only keeps what it is sent.
mkdir -p bin
# shellcheck disable=SC2016
printf '#!/bin/sh\nfor last; do :; done\ncat >"${last#file:}"\n' >bin/ffmpeg
chmod +x bin/ffmpeg

printf '[world]\nsize = 11 5 11\n[species sardine]\ncount = 300\nspawn_radius = 1\n[goal g]\nweight = 0\n' >own.ini
PATH="$PWD/bin:$PATH" SHOAL_STRICT_GL=1 SHOAL_WIDGETS=widgets.txt \
    "$SHOAL" view own.ini --size "${width}x$height" 2>viewer.txt &
viewer=$!
trap 'kill $viewer 2>/dev/null || true; cat viewer.txt' EXIT
await titled 'Shoal: own.ini, 300 fish, step [1-9]'
window=$(cat window.txt)
xdotool mousemove --window "$window" $middle_x 20 windowfocus --sync "$window" key space
await titled paused

[ "$(count_pixels '> 110')" -gt 200 ] || fail "no fish on the screen"
[ "$(count_pixels '< 80')" -eq 0 ] || fail "spheres on the screen"
press 'Show fish'
[ "$(count_pixels '< 80')" -gt 200 ] || fail "no spheres on the screen"

click $middle_x $middle_y # a fish
await titled 'chase camera, fish [0-9]'
xdotool key Escape
await titled 'orbit camera$'

press 'cohesion##value'
press 'alignment##on'
press 'Save as'
await titled 'Shoal: own-tuned.ini'
grep -Eq '^cohesion = 2\.[45]' own-tuned.ini || fail "the slider's value was not saved"
grep -q '^alignment = 0$' own-tuned.ini || fail "the rule was not switched off"
grep -q '^show_fish = off$' own-tuned.ini || fail "the overlay was not saved"

echo 'wandr = 1' >>own-tuned.ini
await grep -q '^own-tuned.ini:[0-9]*: .*wandr' viewer.txt
settle
sed -i -e '/wandr/d' -e 's/^count = 300/count = 321/' own-tuned.ini
await titled '321 fish, step [1-9]'

press Move
xdotool mousemove --window "$window" $middle_x $middle_y mousedown 1
settle
xdotool mousemove --window "$window" $((middle_x + picture / 3)) $middle_y
settle
xdotool mouseup 1
settle
press 'Save as'
grep -A1 '^\[goal g\]' own-tuned.ini | grep -Eq '^center = (0\.[3-9]|[1-9])' || fail "the goal was not dragged"

xdotool key F12 key F9
await titled recording
xdotool key F9
await test -s shoal-001.mp4
same "the screenshot's size" "$(pngtopnm shoal-001.png | pamfile -size)" "$picture $height"
same "whole frames of video" $(($(wc -c <shoal-001.mp4) % (picture * height * 3))) 0

xdotool windowsize "$window" 900 600 key Tab
settle
xdotool key F12 keydown w
await titled 'free camera'
await test -s shoal-002.png
same "the size without the panel" "$(pngtopnm shoal-002.png | pamfile -size)" "900 600"
xdotool keyup w key r
await titled 'step 0, paused'

xdotool key Escape
wait $viewer || fail "the viewer ended with status $?"

# With no arguments it times the device, in the window's own context, and opens on what it picked.
rm -rf fresh
MESA_SHADER_CACHE_DIR="$PWD/mesa" XDG_CACHE_HOME="$PWD/fresh" SHOAL_STRICT_GL=1 "$SHOAL" 2>viewer.txt &
viewer=$!
await grep -q 'fish, which' viewer.txt
await titled "Shoal: school, $(sed -n 's/^shoal: \([0-9]*\) fish, which.*/\1/p' viewer.txt) fish, step [1-9]"
kill $viewer

export MESA_GL_VERSION_OVERRIDE=4.1
expect 1 'OpenGL 4.1.*needs 4.3' view pair
