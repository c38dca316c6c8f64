#!/bin/sh
# The window, opened as Explorer opens it: with a console of its own.
. "$(dirname "$0")/support.sh"

double_click() {
    wine start /wait /unix "$package/shoal.exe" "$@" >/dev/null 2>&1 &
    program=$!
}

set_dpi() {
    wine reg add 'HKCU\Control Panel\Desktop' /v LogPixels /t REG_DWORD /d "$1" /f >/dev/null
}

press_key() {
    xdotool mousemove --window "$(cat window.txt)" 600 40 windowfocus --sync "$(cat window.txt)" key "$@"
}

# How far from the left the panel's button for saving was, once the window has closed.
save_button() {
    grep -m 1 'Save as' widgets.txt | cut -d' ' -f1
}

trap 'wine taskkill /f /im shoal.exe >/dev/null 2>&1 || true; set_dpi 96' EXIT
SHOAL_WIDGETS=$(windows_path widgets.txt)
export SHOAL_STRICT_GL=1 SHOAL_WIDGETS
set_dpi 96
double_click
await titled 'Shoal: school, [0-9]+ fish, step [1-9]'
! xdotool search --onlyvisible --class conhost >/dev/null || fail "the console stays open"
press_key space
await titled paused
press_key F12
await test -s "$package/shoal-001.png"
[ "$(pngtopnm "$package/shoal-001.png" | ppmhist -noheader | wc -l)" -gt 1000 ] || fail "the picture is blank"
press_key Escape
wait $program || fail "the window ended with status $?"
narrow=$(save_button)

printf '[species a]\ncount = 20\n' >'魚.ini'
set_dpi 192
rm widgets.txt
double_click "$(windows_path '魚.ini')" --size 700x400 --backend gpu
await titled '20 fish, step [1-9]'
xdotool getwindowname "$(cat window.txt)" | grep -q '魚.ini' || fail "the title lacks the file's name"
xdotool getwindowgeometry "$(cat window.txt)" | grep -q 1400x800 || fail "the window is not twice as large"
press_key Escape
wait $program
wide=$(save_button)
[ "$wide" -gt $((narrow * 18 / 10)) ] || fail "at twice the scale, the button moves from $narrow to $wide"
set_dpi 96

echo 'wandr = 1' >>'魚.ini'
double_click "$(windows_path '魚.ini')"
await titled 'Shoal cannot go on'
xdotool windowfocus --sync "$(cat window.txt)" key Return
status=0
wait $program || status=$?
same "the status after an error" $status 2
