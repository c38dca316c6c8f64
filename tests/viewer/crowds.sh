#!/bin/sh
# The window pauses at a crowd that is past the limit, and goes on with a sample. Run it under xvfb-run.
. "$(dirname "$0")/../cli/support.sh"
. "$(dirname "$0")/support.sh"

cp "$(dirname "$0")/../fixtures/late-crowd.ini" own.ini
printf '[render]\nquality = low\n' >>own.ini
open_window own.ini --size 760x480
await titled 'step 4, paused'
soon shows 'Paused: at step 4, shy .*'
press 'Set crowds = sample and go on'
await titled 'own.ini\*, .* step ([5-9]|[1-9][0-9])'
await grep -q '.neighbors. is an estimate' viewer.txt
soon lacks 'Paused: .*'

keys ctrl+z
await titled 'own.ini, .* paused'
press 'Set crowds = sample and go on'
keys space
save
must_hold own.ini world '^crowds = sample$'
xdotool key Escape
closed

# It names the backend that steps, and times both its stages and the frame's.
open_window pair --size 760x1000
press 'Time per pass'
soon shows "(steps: $SHOAL_TEST_BACKEND backend|search: ).*"
soon shows '[0-9.]+ ms  (sim/)?(count|school)'
xdotool key Escape
closed
