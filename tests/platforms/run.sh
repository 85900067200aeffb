#!/bin/sh
# Builds the drop-in for other platforms and under other flags, on an x86-64 Debian machine, and
# checks that each gets the committed hashes or refuses to compile. Name checks to run only those.
set -eu
cd "$(dirname "$0")/../.."
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
cmake -DOUTPUT="$out" -P cmake/DropIn.cmake
warnings='-Wall -Wextra -Wshadow -Werror'

fail() {
    echo "platforms: $*" >&2
    exit 1
}

# build COMPILER 'FLAGS FOR THE DROP-IN' PROGRAM [LINK FLAG...]
build() {
    compiler=$1 flags=$2 program=$3
    shift 3
    echo "$warnings $flags" | xargs "$compiler" -c "$out/stance.c" -o "$out/stance.o"
    "$compiler" -std=c11 -O1 -ffp-contract=off -Iinclude -Isrc tests/platforms/main.c \
        tests/stage/scene.c tests/anim/random_rig.c tests/clips/puppet.c tests/dungeon/fight.c \
        tests/platforms/steering.c "$out/stance.o" -lm "$@" -o "$out/$program"
}

# A hash sees only the code that its scene runs. unfused OBJDUMP looks at all of it.
unfused() {
    "$1" -d "$out/stance.o" >"$out/code"
    grep -q sqrt "$out/code" || fail "$1 showed no code"
    ! grep -E '[[:space:]](v?fn?m(add|sub)|fml[as]|fcmla)' "$out/code" ||
        fail "a multiply and an add were fused"
}

# refuses COMPILER 'FLAGS' [FILE]: the guard is the drop-in's first part, and may be tried alone.
refuses() {
    if echo "$2 ${3:-$out/stance.c}" | xargs "$1" -O2 -c -o "$out/refused.o" 2>"$out/log" ||
        ! grep -q 'Stance needs exact maths' "$out/log"; then
        fail "$1 $2 was not refused: $(cat "$out/log")"
    fi
}

check_unoptimised() {
    build cc '' hashes -pthread
    "$out/hashes" best
}

check_gcc_flags() {
    build gcc '-O3 -march=native -ffp-contract=fast -funsigned-char' hashes -pthread
    unfused objdump
    "$out/hashes" scalar sse2 best
    for flags in -ffast-math -Ofast -ffinite-math-only -funsafe-math-optimizations \
        -freciprocal-math -fno-signed-zeros -fsingle-precision-constant -mfpmath=387 -m32; do
        refuses gcc "$flags -Wfatal-errors"
    done
}

check_clang_flags() {
    build clang '-O2 -march=native -ffp-contract=fast -funsafe-math-optimizations -fno-honor-nans' \
        hashes -pthread
    unfused objdump
    "$out/hashes" scalar sse2 best
    for flags in -ffast-math -Ofast -ffinite-math-only '-m32 -march=i486'; do
        refuses clang "$flags -Wfatal-errors"
    done
    arm='--target=aarch64-linux-gnu -DSTN_DROP_IN -x c'
    echo "$arm src/base/exact.h" | xargs clang -O2 -c -o "$out/guard.o"
    for flags in -ffp-contract=fast -funsafe-math-optimizations -freciprocal-math \
        -fno-signed-zeros -fno-honor-nans -fno-honor-infinities; do
        refuses clang "$arm $flags" src/base/exact.h
    done
}

# Left to itself, gcc fuses wherever it can on this processor.
check_aarch64() {
    build aarch64-linux-gnu-gcc -O2 hashes -static -pthread
    unfused aarch64-linux-gnu-objdump
    qemu-aarch64 "$out/hashes" scalar neon
}

check_windows() (
    mingw=x86_64-w64-mingw32-gcc
    build "$mingw" -O2 hashes.exe -static
    cmake -S . -B "$out/dll" -G Ninja -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER="$mingw" \
        -DCMAKE_BUILD_TYPE=None -DCMAKE_SHARED_LINKER_FLAGS=-static-libgcc -DSTANCE_WERROR=ON \
        -DSTANCE_BUILD_OPTIONAL=OFF -DSTANCE_BUILD_TOOLS=OFF -DSTANCE_BUILD_EXAMPLES=OFF \
        -DSTANCE_BUILD_TESTS=OFF >/dev/null
    cmake --build "$out/dll" --target stance_shared -- --quiet
    "$mingw" -Iinclude tests/package/game/game.c -L"$out/dll/lib" -lstance \
        -o "$out/dll/bin/game.exe"

    # A prefix of its own, without the add-ons that Wine would offer to download.
    export WINEPREFIX="$out/wine" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
    unset DISPLAY WAYLAND_DISPLAY
    trap 'wineserver -k || true' EXIT
    wine "$out/hashes.exe" scalar sse2 best
    wine "$out/dll/bin/game.exe" | grep 'the guard is in Rest'
)

# Debian's Emscripten keeps its packages apart from a Node.js that came from elsewhere, and its
# loader mistakes a Node.js that has fetch() for a browser.
check_wasm() (
    export NODE_PATH=/usr/share/nodejs
    build emcc '-O2 -msimd128' hashes.js -sALLOW_MEMORY_GROWTH -sEXIT_RUNTIME -sNODERAWFS
    node --no-experimental-fetch "$out/hashes.js" scalar wasm
)

[ $# -gt 0 ] || set -- unoptimised gcc_flags clang_flags aarch64 windows wasm
for check; do
    echo "platforms: $check"
    "check_$check"
done
