#!/bin/sh
# `shoal verify` passes, on a scene with every kind of rule.
. "$(dirname "$0")/support.sh"

SHOAL=$SHOAL "$(dirname "$0")/../cli/verify.sh" reef --fish 500 --steps 5
