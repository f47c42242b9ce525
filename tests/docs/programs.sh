#!/usr/bin/env bash
# Compiles and runs the docs' C, C++ and Rust.
# shellcheck source=tests/docs/support.sh
source support.sh

cp godot/maps/town.osm .
flags=(-Wall -Wextra -Wpedantic -Werror -I "$REPOSITORY/include" -I "$REPOSITORY/tests/c")
link=(-L "$LIBRARIES" -lfacett -lm "-Wl,-rpath,$LIBRARIES")
"${CC:-cc}" -std=c11 "${flags[@]}" programs/blocks.c "${link[@]}" -o in_c
"${CXX:-c++}" -std=c++17 -fno-exceptions -fno-rtti "${flags[@]}" programs/blocks.cpp "${link[@]}" -o in_cpp
rustc --edition 2024 -D warnings --extern "facett=$CRATE" -L "dependency=${FACETT%/*}/deps" programs/blocks.rs -o in_rust

# Cargo's search path would outrank the programs' own.
unset LD_LIBRARY_PATH DYLD_FALLBACK_LIBRARY_PATH
./in_c
./in_cpp
./in_rust
expect '^40[0-9]{4}\.[0-9]+ m down, with the normal '
test -s edits.stamps -a -s saves/first/g42_home_3_1.stamps
