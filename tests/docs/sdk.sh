#!/usr/bin/env bash
# Builds and runs the docs' blocks that need the SDK in $SDK, on a display.
# shellcheck source=tests/docs/support.sh
source support.sh

# Cargo's search path would outrank the programs' own.
unset LD_LIBRARY_PATH

# A viewer stays open until it is closed, unless it takes screenshots.
draws() {
  local pictures
  pictures=$(mktemp -d "$here/pictures.XXXXXX")
  command "$@" --size 160x90 --screenshots "$pictures"
  test "$(find "$pictures" -name '*.ppm' | wc -l)" -gt 1
}
function build/viewer { draws build/viewer "$@"; }

# block: docs/c-api.md#build-and-run
expect 'settled on' 'landed' 'patches, down to level'
build/descend
expect 'settled on'
unset PKG_CONFIG_PATH

# block: docs/cpp.md#run-the-viewer
test -n "$(find "$here" -name '*.ppm')"

# block: docs/cpp.md#run-the-viewer 2
draws ./viewer moonlike

cd "$here"
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.16)
project(game CXX)
set(CMAKE_CXX_STANDARD 17)
add_executable(game programs/blocks.cpp)
# block: docs/packages.md#the-sdk
END
cmake -S . -B build -DCMAKE_PREFIX_PATH="$SDK"
cmake --build build
build/game
test -s edits.stamps
