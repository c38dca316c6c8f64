#!/bin/sh
# No files of the window call each other in a circle. The arguments are their object files.
set -eu

# For each symbol that one file uses and another defines, print the two files.
nm -A -g "$@" | awk '
    { file = $1; sub(/:[^:]*$/, "", file) }
    $(NF - 1) == "U" { users[$NF] = users[$NF] " " file }
    $(NF - 1) ~ /^[TDRB]$/ { owner[$NF] = file }
    END {
        for (symbol in owner) {
            count = split(users[symbol], files, " ")
            for (i = 1; i <= count; i++) print files[i], owner[symbol]
        }
    }' | sort -u >calls.txt

[ -s calls.txt ]
tsort calls.txt >order.txt # which fails on a circle, and names its files
echo "$# files, $(wc -l <calls.txt) pairs of caller and callee, and no circle"
