#!/bin/sh
# Edits outlast a window that is killed or loses its display. Run it under xvfb-run.
. "$(dirname "$0")/../cli/support.sh"
. "$(dirname "$0")/support.sh"
rm -rf ./*.ini state display.txt

printf '[species fry]\ncount = 30\n[render]\nquality = low\n' >nursery.ini
cp nursery.ini first.ini
open_nursery() {
    open_window nursery.ini --size 760x480
}

# Killed in the middle of a drag.
open_nursery
keys space
press 'alignment##on'
hold 'cohesion##value' 20 0
await holds nursery-recovered.ini 'species fry' '^cohesion = '
kill_window
xdotool mouseup 1
must_hold nursery-recovered.ini 'species fry' '^alignment = 0$'
cp nursery-recovered.ini killed.ini

# Not now keeps them, and Don't save drops only the edits made since.
open_nursery
press 'Not now'
press 'separation##on'
must_hold nursery-recovered-2.ini 'species fry' '^separation = 0$'
keys Escape
point_at "Don't save"
xdotool click 1
closed
[ ! -e nursery-recovered-2.ini ] || fail "edits that were given up are still on disk"
cmp nursery-recovered.ini killed.ini

# They are recovered on a display that then goes away.
own_display=$DISPLAY
Xvfb -displayfd 3 -screen 0 800x600x24 -noreset -nolisten tcp 3>display.txt &
server=$!
await test -s display.txt
DISPLAY=:$(cat display.txt)
open_nursery
trap 'kill $viewer $server 2>/dev/null || true; cat viewer.txt' EXIT
press Recover
soon shows edited
press 'separation##on'
kill "$server"
! wait "$viewer" || fail "the window did not notice that its display was gone"
DISPLAY=$own_display
cmp nursery.ini first.ini

open_nursery
soon shows Recover
keys Return
soon shows edited
save
for key in 'alignment = 0$' 'separation = 0$' 'cohesion = '; do
    must_hold nursery.ini 'species fry' "^$key"
done
same "files left behind" "$(find . -name '*recover*' | wc -l)" 0

# The scene is saved again after the crash, and the edits are discarded.
press 'cohesion##on'
kill_window
cp first.ini nursery.ini
open_nursery
soon shows 'nursery.ini has changed since.*'
press Discard
same "files left behind" "$(find . -name '*recover*' | wc -l)" 0
xdotool key Escape
closed
cmp nursery.ini first.ini
