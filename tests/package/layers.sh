#!/bin/sh
# An include of a later layer is refused, by the script that the build runs on each.
set -eu
check() {
    mkdir -p scene
    echo "#include $1" >scene/any.c
    cmake -DFOLDER="$PWD/scene" -P "$(dirname "$0")/../../cmake/check_includes.cmake" 2>/dev/null
}

check '"mesh/mesh.h"'
for header in '"sim/world.h"' '<gl/device.h>' '"../sim/world.h"'; do
    if check "$header"; then
        echo "scene may include $header" >&2
        exit 1
    fi
done

# The window's player may not reach its editor.
mkdir -p player
for header in ui/ui.h editor/editor.h panels/panels.h viewer.h; do
    echo "#include \"app/viewer/$header\"" >player/any.c
    cmake -DFOLDER="$PWD/player" -P "$(dirname "$0")/../../cmake/check_includes.cmake" 2>/dev/null && echo "$header"
done >allowed.txt || true
[ "$(cat allowed.txt)" = ui/ui.h ]
