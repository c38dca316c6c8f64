#!/bin/sh
# Edits a scene in the real window, and loses nothing. Run it under xvfb-run, with test_desktop.
. "$(dirname "$0")/../cli/support.sh"
. "$(dirname "$0")/support.sh"
desktop=$1
rm -f ./*.ini

cat >own.ini <<'END'
; A goal and a camera, both timed.
[goal lead]
center = 0 0 0
center@10 = 1 0 0   ; the turn
center@15 = 3 1 0

[species fish]
count = 40   ; a few
spawn_radius = 1

[world]
size = 12 6 12

[camera]
position = 0 0 9
position@12 = 2 1 9
look_at = 0 0 0
END
cp own.ini first.ini
open_window own.ini --size 800x540
keys space
soon shows '40 fish .* [0-9]+ steps/s .* [0-9.]+ frames/s'

# Esc closes a list, and looking around is no edit.
press Add
soon shows Sphere
keys Escape
soon lacks Sphere
drag '40 fish .*' 60 -60
press "Scene's camera"
save
cmp own.ini first.ini

# A drag keys the present time, and is one step of undo.
press '5 s'
await titled 'step 300, paused'
press 'object lead'
drag 'handle y' 0 -40
save
must_hold own.ini 'goal lead' '^center@5 = 0.5 [0-9.]+ 0$'
grep -v '^center@5 ' own.ini | cmp - first.ini
keys ctrl+z
save
cmp own.ini first.ini
keys ctrl+y
drag_to 'lead.center@10' '0 s'
soon shows 'center already has a value at 0 s'
drag_to 'lead.center@15' '20 s'
press 'weight##key'
soon shows 'lead.weight@5'
save
must_hold own.ini 'goal lead' '^center@20 = 3 1 0$'
must_hold own.ini 'goal lead' '^weight@5 = 1$'

# Sections come and go.
press Add
press Home
soon shows 'home##outline'
keys ctrl+d
soon shows 'home-2##outline'
keys F2
settle
xdotool type den
save # which ends the typing
soon shows 'den##outline'
press 'home##outline'
keys Delete
save
must_hold own.ini 'home den' '^radius'
! grep -q '^\[home home' own.ini || fail "the home was not deleted"

keys ctrl+f
settle
enter 'sun bright'
press 'brightness##value'
soon shows edited

# All that would lose that edit asks first.
"$desktop" close "$window"
press Cancel
press Scenes
press pair
soon shows 'Save your edits\?'
keys Escape
echo '; from elsewhere' >>own.ini
press 'Keep my edits'
keys ctrl+s
press Replace
soon lacks edited
must_hold own.ini sun '^brightness'
keys ctrl+z
press Clear
keys Escape
point_at "Don't save"
xdotool click 1
closed
must_hold own.ini sun '^brightness'
