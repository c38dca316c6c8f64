# shellcheck shell=sh
# Sourced by the tests that drive the real window, after cli/support.sh. They find each control by
# its name in widgets.txt, which the window writes anew in each frame.

# Tries a command for a minute or more.
soon() {
    for _ in $(seq 3000); do
        "$@" && return
        sleep 0.02
    done
    cat widgets.txt >&2
    fail "waited in vain for: $*"
}

# open_window ARGUMENT... starts `shoal view` on the test's backend, and returns once it has drawn its panels.
open_window() {
    rm -f widgets.txt
    SHOAL_STRICT_GL=1 SHOAL_WIDGETS=widgets.txt "$SHOAL" view --backend "$SHOAL_TEST_BACKEND" "$@" 2>viewer.txt &
    viewer=$!
    trap 'kill $viewer 2>/dev/null || true; cat viewer.txt' EXIT
    soon shows Scenes
    soon titled '^Shoal: '
    window=$(cat window.txt)
    xdotool windowfocus --sync "$window"
}

has_drawn() {
    read -r _ frame <widgets.txt && [ "$frame" -ge "$1" ]
}

# Until the window has answered all input so far. The frame under way may have missed it, and a
# button acts in the frame after.
settle() {
    read -r _ frame <widgets.txt
    soon has_drawn $((frame + ${1:-3}))
}

# Whether a control or a text has this whole label, an extended regular expression. Sets x and y.
shows() {
    place=$(grep -s -m 1 -E "^[0-9]+ [0-9]+ ($1)\$" widgets.txt) || return
    x=${place%% *} place=${place#* }
    y=${place%% *}
}

lacks() {
    ! shows "$1"
}

click_at() {
    xdotool mousemove --window "$window" "$1" "$2"
    settle 2
    xdotool click 1
    settle
}

point_at() {
    soon shows "$1"
    xdotool mousemove --window "$window" "$x" "$y"
    settle 2
}

# press LABEL [BUTTON]
press() {
    point_at "$1"
    xdotool click "${2:-1}"
    settle
}

keys() {
    xdotool key "$@"
    settle
}

# Types over what the field holds that has the focus, and presses Enter.
enter() {
    xdotool type --delay 1 -- "$1"
    xdotool key Return
    settle $((3 * ${#1} + 3)) # newer releases of Dear ImGui take a key's events a frame each
}

# hold LABEL RIGHT DOWN drags it so many pixels, and keeps the button down.
hold() {
    point_at "$1"
    xdotool mousedown 1
    settle 2
    xdotool mousemove --window "$window" $((x + $2)) $((y + $3))
    settle 2
}

drag() {
    hold "$@"
    xdotool mouseup 1
    settle
}

# drag_to LABEL LABEL drags the first across to the second.
drag_to() {
    soon shows "$2"
    goal=$x
    soon shows "$1"
    drag "$1" $((goal - x)) 0
}

save() {
    keys ctrl+s
    soon lacks edited
}

# holds FILE SECTION PATTERN: whether a line of that section matches.
holds() {
    tr -d '\r' <"$1" | sed -n "/^\[$2\]/,/^\[/p" | grep -Eq -- "$3"
}

must_hold() {
    holds "$@" || { cat "$1" >&2 && fail "[$2] of $1 has no /$3/"; }
}

closed() {
    wait "$viewer" || fail "the window ended with status $?"
}

# A process holds its files' locks until it is gone, so this waits for that.
kill_window() {
    kill -9 "$viewer"
    wait "$viewer" || true
}
