#!/bin/sh
# The .deb, the installed files and the bundle, used from outside the checkout.
#
#   package.sh SOURCE_FOLDER BUILD_FOLDER
. "$(dirname "$0")/../cli/support.sh"
source=$1 build=$2
outside=$(mktemp -d)
trap 'rm -r "$outside"' EXIT
cd "$outside"
expected=$(checksum pair --backend cpu --steps 9)

cpack --config "$build/CPackConfig.cmake" -B deb >/dev/null
dpkg-deb --field deb/shoal_*.deb Depends | grep -q 'libegl1.*libmeshoptimizer' || fail "the .deb lacks its dependencies"
dpkg-deb --extract deb/shoal_*.deb unpacked
cmake --install "$build" --prefix "$outside/first" >/dev/null
mv first prefix
library=$(find "$outside/prefix" -name libshoal.so)
! grep -rIl -e "$source" -e "$build" prefix || fail "an installed file points into the checkout"
! readelf --dynamic prefix/bin/shoal "$library" | grep PATH || fail "an installed program points into the build"

tar -xzf "$("$source/scripts/bundle" "$SHOAL")"
mv shoal-* 'moved bundle'
LD_DEBUG=libs 'moved bundle/shoal' --version 2>&1 | grep -q 'init: .*moved bundle/lib/libmeshoptimizer' ||
    fail "the bundle does not use its own libraries"
for root in 'moved bundle' unpacked/usr/share/doc/shoal; do
    grep -q 'the Shoal authors' "$root/LICENSE" || fail "$root has no license"
    for name in cglm glad roboto stb; do
        grep -qi copyright "$root/licenses/$name.txt" || fail "$root has no notice of $name"
    done
done
for SHOAL in prefix/bin/shoal unpacked/usr/bin/shoal 'moved bundle/shoal'; do
    same "$SHOAL" "$(checksum pair --backend gpu --steps 9)" "$expected"
done

MANWIDTH=200 man --warnings -M prefix/share/man shoal >man.txt 2>err.txt
if [ -s err.txt ] || ! grep -q -- '--supersample N' man.txt; then fail "the man page: $(cat err.txt)"; fi

same "exports" "$(nm -D --defined-only "$library" | cut -d' ' -f3 | sort | xargs)" \
    "$(sed -n 's/^SHOAL_API.*\(shoal_[a-z_]*\)(.*/\1/p' prefix/include/shoal/shoal.h | sort | xargs)"
# Standard output is the file "-".
! nm -D --undefined-only "$library" | grep -E ' (_?exit|abort|fork|puts|printf|stderr|setlocale)(@|$)' ||
    fail "the library may print, fork or exit"
nm --format=just-symbols "$build/libshoal_dep_stb_image.a" | grep . >stb.txt
! objdump -t "$library" | grep -E ' O \.(bss|data)	' | grep -Fvwf stb.txt |
    grep -Eiv 'stb_easy_font|glad|_egl_handle|NAMES|gomp|completed|__|TMC' ||
    fail "the library has a global beside those of stb and the OpenGL loader"

cp -r prefix/share/doc/shoal/examples .
cmake -S examples -B by-cmake --log-level WARNING -DCMAKE_PREFIX_PATH="$outside/prefix" >/dev/null
cmake --build by-cmake >/dev/null
by-cmake/headless >caught.txt
grep -q '^sardine [0-9]* was caught' caught.txt || fail "the example caught nothing"
xvfb-run -a by-cmake/own_window 5
xvfb-run -a by-cmake/shark 420 | grep -q "^[1-9][0-9]* eaten" || fail "the game's shark ate nothing"

flags=$(PKG_CONFIG_PATH=$(dirname "$library")/pkgconfig pkg-config --cflags --libs shoal)
# shellcheck disable=SC2086
c++ -x c++ -Wall -Wextra -Werror -pedantic examples/headless.c $flags -o by-pkg-config
LD_LIBRARY_PATH=$(dirname "$library") ./by-pkg-config | cmp - caught.txt

# The static library, beside a program's own functions with the names of some within it.
by-cmake/headless_static | cmp - caught.txt
printf '%s\n' 'int allocate, stbi_load, cJSON_Parse, glad_glFinish = 1;' >own.c
flags=$(PKG_CONFIG_PATH=$(dirname "$library")/pkgconfig pkg-config --static --cflags --libs shoal)
rm "$library"*
# shellcheck disable=SC2086
cc examples/headless.c own.c $flags -o static
./static | cmp - caught.txt
