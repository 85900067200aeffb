#!/bin/sh
# Builds and runs a C game and a C++ one outside the checkout, in each way that Stance is offered.
# Run it after ./dev build. Name ways to try only those.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -R "$root/tests/package/game" "$scratch/game"
cd "$scratch"

fail() {
    echo "package: $*" >&2
    exit 1
}

quietly() {
    "$@" >log 2>&1 || fail "$* failed: $(cat log)"
}

# prints TEXT COMMAND...
prints() {
    wanted=$1
    shift
    got=$("$@") || fail "$* failed: $got"
    [ "$got" = "$wanted" ] || fail "$* printed \"$got\", not \"$wanted\""
}

# play FOLDER
play() {
    prints 'the guard is in Rest' "$1/game_c"
    prints 'the door wants a key and is Open' "$1/game_cpp"
    [ ! -e "$1/parts" ] || prints '2 joints, On, Moving' "$1/parts"
}

# needs PROGRAM NAMES: the shared libraries that it names, apart from the C library's own.
needs() {
    got=$(objdump -p "$1" | awk '$1 == "NEEDED" && $2 !~ /^(libc|libm|libpthread|ld-.*)\.so/ {
        sub(/\.so.*/, "", $2); print $2 }' | sort | xargs)
    [ "$got" = "$2" ] || fail "$1 needs \"$got\", not \"$2\""
}

# holds_no_core LIBRARY: of the core's internal names, it has or wants only those of base/.
holds_no_core() {
    nm -g --defined-only "$root/build/src/libstance_base_helpers.a" | awk '{ print $3 }' >allowed
    nm -g --defined-only "$libdir/libstance.a" | awk '$3 ~ /^stn_/ { print $3 }' |
        grep -vxFf allowed >internal
    nm "$1" | awk '{ print $NF }' >names
    grep -q '^stn_' names || fail "$1 has no symbols to check"
    ! grep -xFf internal names || fail "$1 holds a second copy of the core"
}

# with_cmake FOLDER OPTION...
with_cmake() {
    folder=$1
    shift
    quietly cmake -S game -B "$folder" -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "$@"
    quietly cmake --build "$folder"
    play "$folder"
}

# with_cc FOLDER FLAGS: FLAGS is one text, as pkg-config gives it.
with_cc() {
    mkdir "$1"
    echo "$2" | xargs cc game/game.c -o "$1/game_c"
    echo "$2" | xargs c++ -std=c++11 game/game.cpp -o "$1/game_cpp"
    play "$1"
}

# The tree is moved after it is installed, so that nothing can depend on where it was.
install_once() {
    if [ ! -d prefix ]; then
        quietly cmake --install "$root/build" --prefix "$scratch/staging"
        mv staging prefix
    fi
    libdir=$(dirname "$(find "$scratch/prefix" -name libstance.a)")
}

try_find_package() {
    install_once
    set -- -DCMAKE_PREFIX_PATH="$scratch/prefix" -DGAME_COMPONENTS='gltf;assimp;scxml;lua'
    with_cmake static "$@"
    needs static/game_c ''
    with_cmake shared "$@" -Dstance_SHARED_LIBS=ON
    needs shared/game_c libstance
    needs "$libdir/libstance.so" ''
    for library in "$libdir"/libstance_*.so; do holds_no_core "$library"; done

    with_cmake core "$1" -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON \
        -DCMAKE_DISABLE_FIND_PACKAGE_EXPAT=ON
    if cmake core "$2" >log 2>&1 || ! grep -q 'stance::gltf needs Jansson' log; then
        fail "a component without its dependency was not refused: $(cat log)"
    fi
}

try_pkg_config() {
    install_once
    export PKG_CONFIG_PATH="$libdir/pkgconfig"
    with_cc pc "$(pkg-config --cflags --libs stance)"
    needs pc/game_c libstance
    pkg-config --cflags --libs stance-gltf stance-assimp stance-scxml stance-lua |
        xargs cc game/parts.c -o pc/parts
    play pc
    with_cc pc-static "-static $(pkg-config --static --cflags --libs stance)"
    needs pc-static/game_c ''
    unset PKG_CONFIG_PATH
}

try_programs() {
    install_once
    quietly prefix/bin/stance --help
    prints function env LUA_CPATH="$libdir/lua/5.4/?.so" \
        lua5.4 -e 'print(type(require("state").define))'
    prints luaopen_state sh -c "nm -D --defined-only '$libdir/lua/5.4/state.so' | cut -d' ' -f3"
}

try_fetch_content() {
    # A repository of the files as they are now, committed or not.
    mkdir origin
    tar -C "$root" -c --exclude=node_modules --exclude=./.git --exclude='./build*' . |
        tar -C origin -x
    quietly git -C origin init -b main
    quietly git -C origin add .
    quietly git -C origin -c user.name=game -c user.email=game@example.org commit -m Stance

    # The game's own fast maths must not reach the library.
    with_cmake fetched -DGAME_FETCH="file://$scratch/origin" -DCMAKE_C_FLAGS=-ffast-math
    needs fetched/game_c ''
    prints libstance.a find fetched/_deps/stance-build -type f \
        '(' -name '*.a' -o -name '*.so*' -o -perm -u+x ')' -printf '%f\n'
    ! grep -iE 'jansson|assimp|expat|lua|cmocka|pkg_config' fetched/CMakeCache.txt | grep -v '^//' ||
        fail "the core looked for an optional dependency"
    ! grep -E '"command".* -[Wf].*game/game\.cpp' fetched/compile_commands.json ||
        fail "our flags reached the game"
    quietly cmake --install fetched --prefix "$scratch/nothing"
    [ ! -e nothing ] || fail "installing the game installed Stance"

    with_cmake fetched-shared -DGAME_FETCH="file://$scratch/origin" -DBUILD_SHARED_LIBS=ON
    needs fetched-shared/game_c libstance
}

try_deb() {
    quietly cpack --config "$root/build/CPackConfig.cmake" -B "$scratch/debs"
    dpkg-deb -f debs/stance_*.deb Depends | grep -qx 'libc6 ([^)]*)' ||
        fail "the core package depends on $(dpkg-deb -f debs/stance_*.deb Depends)"
    dpkg-deb -x debs/stance_*.deb system
    with_cmake deb-core -DCMAKE_PREFIX_PATH="$scratch/system/usr"

    for package in debs/stance-*.deb; do dpkg-deb -x "$package" system; done
    with_cmake deb-all -DCMAKE_PREFIX_PATH="$scratch/system/usr" -Dstance_SHARED_LIBS=ON \
        -DGAME_COMPONENTS='gltf;assimp;scxml;lua'
    quietly system/usr/bin/stance --help
    LD_LIBRARY_PATH=$(dirname "$(find "$scratch/system" -name libstance.so)")
    export LD_LIBRARY_PATH PKG_CONFIG_PATH="$LD_LIBRARY_PATH/pkgconfig"
    ! pkg-config --libs stance | grep rpath || fail "a system library was given a run path"
    with_cc deb-pc "$(pkg-config --cflags --libs stance)"
    unset LD_LIBRARY_PATH PKG_CONFIG_PATH
}

try_drop_in() {
    mkdir two
    cp "$root/build/drop-in/stance.h" "$root/build/drop-in/stance.c" two
    cc -c two/stance.c -o two/stance.o
    with_cc dropped '-DGAME_USES_DROP_IN -Itwo two/stance.o -lm'
    nm -g --defined-only two/stance.o | awk '$3 !~ /^(stance|stn)_/ { print; bad = 1 }
        END { exit bad }' || fail "the drop-in has names that could clash with a game's"
}

[ $# -gt 0 ] || set -- find_package pkg_config programs fetch_content deb drop_in
for way; do
    "try_$way"
    echo "package: $way works"
done
