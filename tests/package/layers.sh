#!/bin/sh
# The script that the build runs on each layer refuses an include of a later one, and OpenGL outside gl.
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

# check_app FILE HEADER: a copy of the command line's files, with one more include.
check_app() {
    rm -rf app
    mkdir app
    cp -r "$(dirname "$0")/../../host/app/cli" app
    echo "#include \"$2\"" >>"app/cli/$1"
    cmake -DFOLDER="$PWD/app" -P "$(dirname "$0")/../../cmake/check_includes.cmake" 2>/dev/null
}

check_app run.c base/text.h
check_app verify.c sim/world.h
for pair in run.c:api/handle.h stats.c:io/load.h run.c:app/cli/setup.h run.c:setup.h options.h:scene/scene.h \
    verify.c:api/private.h; do
    if check_app "${pair%:*}" "${pair#*:}"; then
        echo "${pair%:*} may include ${pair#*:}" >&2
        exit 1
    fi
done

check_in() {
    mkdir -p "$1"
    echo "$2" >"$1/any.c"
    cmake -DFOLDER="$PWD/$1" -P "$(dirname "$0")/../../cmake/check_includes.cmake" 2>/dev/null
}

check_in render 'gl_device_finish(device); glfwPollEvents(); eglGetError();'
for line in '    glFinish();' '#include <glad/gl.h>' '#include "gl/opengl.h"' '#include <GL/gl.h>'; do
    check_in gl "$line"
    if check_in render "$line"; then
        echo "render may contain $line" >&2
        exit 1
    fi
done

# io comes after these folders, and still may not include them.
check_in io '#include "sim/state.h"'
for header in gl/device.h sim/gpu/gpu.h render/renderer.h; do
    if check_in io "#include \"$header\""; then
        echo "io may include $header" >&2
        exit 1
    fi
done
