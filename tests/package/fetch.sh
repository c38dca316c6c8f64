#!/bin/sh
# An outside project fetches Shoal by git, and builds it within its own tree.
#
#   fetch.sh SOURCE_FOLDER [CMAKE_OPTION...]
set -eu
source=$(realpath "$1")
shift
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
cd "$outside"

mkdir origin
for part in CMakeLists.txt LICENSE assets cmake glsl host; do cp -r "$source/$part" origin; done
git -C origin init --quiet --initial-branch main
git -C origin add .
git -C origin -c user.name=test -c user.email=test@example.invalid commit --quiet --message Shoal
cp -r "$source/examples" .
cmake -S examples -B build --log-level WARNING -DSHOAL_URL="file://$outside/origin" "$@" >/dev/null
cmake --build build --parallel "$(nproc)" >/dev/null
build/headless | grep -q '^sardine [0-9]* was caught'
[ ! -e build/_deps/shoal-build/shoal ]
cmake --install build --prefix prefix >/dev/null
ls prefix/lib*/libshoal.so prefix/lib*/libshoal.a prefix/share/doc/shoal/licenses/stb.txt >/dev/null
