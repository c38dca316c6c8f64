#!/bin/sh
# `shoal verify ARGUMENT...` passes, on the driver that was asked for, with the same bits.
. "$(dirname "$0")/support.sh"

expect 0 'Every check passed' verify "$@"
head -n 1 out.txt | grep -q "^${GALLIUM_DRIVER:-}" || fail "it ran on $(head -n 1 out.txt)"
if grep DIFFER out.txt; then
    fail "gpu and cpu differ"
fi
grep -q 'all 8 searches agree with cpu' out.txt || fail "the searches were not checked"
