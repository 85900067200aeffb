#!/bin/sh
# Builds the package and the playground, and leaves the tarball and the site in build/web/.
set -eu
cd "$(dirname "$0")"
root=$(cd .. && pwd)
out=$root/build/web
work=$out/work
mkdir -p "$work"

# Debian's Emscripten keeps its packages apart from a Node.js that came from elsewhere. Its
# clang 14 can move a load past a store in code that it vectorises by itself.
emcc() {
    NODE_PATH=/usr/share/nodejs command emcc -O2 -msimd128 -fno-slp-vectorize -fno-vectorize "$@"
}

"$root/tools/lens/install.sh" "$root/web"

# The drop-in compiles in a fraction of the time that its files take one by one.
cmake -DOUTPUT="$work" -P "$root/cmake/DropIn.cmake"
if ! cat "$work/stance.h" "$work/stance.c" | cmp -s - "$work/compiled"; then
    emcc -c "$work/stance.c" -o "$work/stance.o"
    cat "$work/stance.h" "$work/stance.c" >"$work/compiled"
fi

emcc -fsyntax-only -Xclang -ast-dump=json -I"$root/include" -include "$work/stance.h" \
    -x c native/glue.h >"$work/headers.json"
node tools/generate.js "$work/headers.json" src/native/api.ts "$work/exports.json"

rm -rf dist "$out"/stance-*.tgz
npx --no-install tsc -p tsconfig.json
emcc -D_POSIX_C_SOURCE=200809L -I"$root/include" -I"$root/src" native/glue.c \
    "$root/src/lens/drawing.c" "$root/src/diagram/dot.c" "$root/src/diagram/outline.c" \
    "$work/stance.o" -o dist/stance.wasm --no-entry -sWASM_BIGINT -sALLOW_MEMORY_GROWTH \
    -sALLOW_TABLE_GROWTH -sTOTAL_STACK=2MB -sEXPORTED_FUNCTIONS=@"$work/exports.json"
cp "$root/LICENSE" dist/
npm pack --pack-destination "$out" --loglevel=error >/dev/null
npx --no-install vite build playground --logLevel warn
echo "$out"/stance-*.tgz
echo "$out/playground"
