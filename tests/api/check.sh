#!/bin/sh
# Compares the headers with declarations.txt, and the shared libraries in build/ with both.
# With --update, writes that list afresh.
set -eu
cd "$(dirname "$0")/../.."
export LC_ALL=C
list=tests/api/declarations.txt
optional='gltf assimp scxml lua lens'
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Everything that these headers declare, in order. The version is not part of the promise.
declarations() {
    printf '#include <stance/%s.h>\n' "$@" >"$scratch/all.c"
    clang -std=c11 -Iinclude -fsyntax-only -Xclang -ast-dump "$scratch/all.c" >"$scratch/tree"
    awk -f tests/api/declarations.awk "$scratch/tree"
    clang -std=c11 -Iinclude -dM -E "$scratch/all.c" | sed -n 's/^#define STANCE_/macro STANCE_/p' |
        grep -vE '^macro STANCE_(API|VERSION|[A-Z_]*_H) ' | sort
}

# check_exports LIBRARY: it must export its functions and nothing else.
check_exports() {
    if [ "$1" != stance ] && [ ! -e "build/lib/lib$1.so" ]; then
        echo "api: build/lib/lib$1.so was not built, so its exports are not checked"
        return
    fi
    sed -n 's/^function \([a-z0-9_]*\).*/\1/p' "$scratch/$1" | sort -u >"$scratch/declared"
    nm -D --defined-only "build/lib/lib$1.so" | awk '{ print $3 }' | sort >"$scratch/exported"
    diff -U0 --label "declared for lib$1" --label "exported by lib$1.so" \
        "$scratch/declared" "$scratch/exported"
}

set -- "${1:-}"
for header in include/stance/*.h; do
    name=$(basename "$header" .h)
    case " $optional " in *" $name "*) ;; *) set -- "$@" "$name" ;; esac
done
mode=$1
shift

declarations "$@" >"$scratch/stance"
for part in $optional; do
    declarations "$@" "$part" >"$scratch/both"
    grep -vxFf "$scratch/stance" "$scratch/both" >"$scratch/stance_$part"
done
{
    echo "# The public declarations. A release may add lines here, and never changes or drops one."
    echo "# After an addition, run: ./dev api"
    for library in stance stance_gltf stance_assimp stance_scxml stance_lua stance_lens; do
        printf '\n[%s]\n' "$library"
        cat "$scratch/$library"
    done
} >"$scratch/list"

if [ "$mode" = --update ]; then
    cp "$scratch/list" "$list"
    exit
fi
if ! diff -u --label "$list" --label "include/stance" "$list" "$scratch/list"; then
    echo "api: the headers differ from the list. If that is meant, run: ./dev api" >&2
    exit 1
fi
for library in stance stance_gltf stance_assimp stance_scxml stance_lua stance_lens; do
    check_exports "$library"
done
echo "api: $(grep -c '^[a-z]' "$list") declarations match the list, and so do the exports"
