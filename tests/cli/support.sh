# shellcheck shell=sh
# Sourced by the tests of the command line. SHOAL names the program.
set -eu

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# expect STATUS PATTERN ARGUMENT... runs Shoal. Its output is left in out.txt and err.txt, and
# one of them must match the extended regular expression.
expect() {
    wanted=$1 pattern=$2
    shift 2
    status=0
    "$SHOAL" "$@" >out.txt 2>err.txt || status=$?
    if [ "$status" -ne "$wanted" ] || ! grep -Eq -- "$pattern" out.txt err.txt; then
        tail -n 40 out.txt err.txt >&2
        fail "shoal $* gave status $status; expected $wanted and /$pattern/"
    fi
}

checksum() {
    expect 0 '"checksum"' run --json "$@"
    sed 's/.*"checksum": "\([0-9a-f]*\)".*/\1/' out.txt
}

same() {
    if [ -z "$2" ] || [ "$2" != "$3" ]; then
        fail "$1: '$2' is not '$3'"
    fi
}

# Tries a command for up to a minute.
await() {
    for _ in $(seq 300); do
        "$@" && return
        sleep 0.2
    done
    fail "waited in vain for: $*"
}

titled() {
    xdotool search --onlyvisible --name "$1" >window.txt
}
