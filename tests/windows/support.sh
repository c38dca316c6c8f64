# shellcheck shell=sh
# Sourced by the tests under Wine. It unpacks the .zip into an empty folder with an awkward name,
# and has SHOAL start that program. LINUX_SHOAL is the one for Linux.
. "$(dirname "$0")/../cli/support.sh"

build=$(dirname "$SHOAL")
find . -mindepth 1 -delete
unzip -q "$build"/shoal-*.zip
package="$PWD/Größe 魚 🐟"
mv shoal-* "$package"
printf '#!/bin/sh\nexec wine "%s/shoal.exe" "$@"\n' "$package" >shoal
chmod +x shoal
SHOAL=$PWD/shoal

on_linux() {
    SHOAL=$LINUX_SHOAL "$@"
}

# As Windows spells the path of a file here.
windows_path() {
    printf 'Z:%s\n' "$PWD/$1" | sed 's|/|\\|g'
}
