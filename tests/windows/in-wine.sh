#!/bin/sh
# Runs a command with Wine started on this display, and stops Wine after it.
set -eu
export LC_ALL=C.UTF-8 LIBGL_ALWAYS_SOFTWARE=1 WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
# Or Wine's own processes would start with the first test, and keep its output open.
mkdir -p "$WINEPREFIX"
wineserver --persistent
trap 'wineserver --kill' EXIT
# Debian's Wine has no preloader, so about one start in some hundreds finds a randomly placed heap
# at an address that Windows fixes, and fails.
setarch -R wineboot --init >/dev/null 2>&1
setarch -R "$@"
