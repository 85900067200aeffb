#!/bin/sh
# Plays random games on the working tree and on a commit, which it builds outside the repository.
# Usage: run.sh COMMIT [GAMES [WITHOUT]], where WITHOUT is a mask of the features in game.h.
set -eu
cd "$(dirname "$0")/../.."
commit=${1:?name the commit to compare with}
games=${2:-1000}
without=${3:-0}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# play NAME TREE
play() {
    cmake -S "$2" -B "$scratch/$1.build" -DCMAKE_BUILD_TYPE=Release -DSTANCE_BUILD_OPTIONAL=OFF \
        -DSTANCE_BUILD_SHARED=OFF -DSTANCE_BUILD_TOOLS=OFF -DSTANCE_BUILD_EXAMPLES=OFF \
        -DSTANCE_BUILD_TESTS=OFF >/dev/null
    cmake --build "$scratch/$1.build" --parallel "$(nproc)" --target stance >/dev/null
    cc -O1 -std=c11 -D_POSIX_C_SOURCE=200809L -I"$2/include" tests/compare/*.c \
        "$scratch/$1.build/lib/libstance.a" -lm -pthread -o "$scratch/$1"
    "$scratch/$1" 0 "$games" "$without" >"$scratch/$1.games"
}

mkdir "$scratch/tree"
git archive "$commit" | tar -x -C "$scratch/tree"
play old "$scratch/tree"
play new .
# The commit's version may end a game early, so only its lines count.
seeds=$(awk 'FILENAME == ARGV[1] { new[$0]; next } !($0 in new) && !seen[$2]++ { print $2 }' \
    "$scratch/new.games" "$scratch/old.games")
if [ -z "$seeds" ]; then
    steps=$(wc -l <"$scratch/old.games")
    echo "compare: $steps steps of $games games have the same log and hashes as at $commit"
    exit 0
fi
first=$(echo "$seeds" | head -n 1)
"$scratch/old" --log "$first" "$without" >"$scratch/old.log"
"$scratch/new" --log "$first" "$without" >"$scratch/new.log"
sed '/^step 0$/,$d' "$scratch/new.log"
diff -U3 "$scratch/old.log" "$scratch/new.log" | head -n 30
echo "compare: $(echo "$seeds" | wc -l) of $games games differ from $commit; above is game $first"
exit 1
