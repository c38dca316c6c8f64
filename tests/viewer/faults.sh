#!/bin/sh
# The window on a card that rounds differently and rejects shaders. Run it under xvfb-run.
. "$(dirname "$0")/../cli/support.sh"
. "$(dirname "$0")/../cli/faulty_driver.sh"
. "$(dirname "$0")/support.sh"
export DRIVER_ROUNDS=1
SHOAL_TEST_BACKEND=auto

rejecting 'sim/spawn.comp|#define SAMPLES 4|sim/collide.comp'
sed -i /quality/d pond.ini
open_window pond.ini --size 760x480
soon shows 'this device computes differently.*'

printf '[obstacle rock]\ncenter = 2 -1 2\nradius = 0.3\n' >>pond.ini
soon shows 'the cpu backend steps instead of the gpu.*'
settle
xdotool key Escape
closed
for given_up in 'spawned on the host' 'low instead of medium' 'bits are its own' 'cpu backend steps'; do
    warned 1 "$given_up" viewer.txt
done
