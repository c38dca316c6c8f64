#!/bin/sh
# `shoal verify ARGUMENT...` passes, on the driver that was asked for, with the same bits.
. "$(dirname "$0")/support.sh"

expect 0 'Every check passed' verify "$@"
head -n 1 out.txt | grep -q "^${GALLIUM_DRIVER:-}" || fail "it ran on $(head -n 1 out.txt)"
scenes=$(grep -Ec '^[^ ]+: [0-9]+ fish' out.txt)
same "scenes with the same bits" "$(grep -c 'gpu and cpu agree bit for bit' out.txt)" "$scenes"
same "scenes whose searches agree" "$(grep -c 'all 4 searches agree with cpu' out.txt)" "$scenes"
