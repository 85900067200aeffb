#!/bin/sh
# Fuzzes the targets side by side with libFuzzer, under ASan and UBSan.
#
#   tests/fuzz/run.sh [SECONDS [TARGET...]]   each for that long (600), keeping what it learns
#   tests/fuzz/run.sh short                   a fixed number of runs from a fixed seed
set -eu
cd "$(dirname "$0")/../.."

seconds=${1:-600}
corpora=build-fuzz/corpus
if [ "$seconds" = short ]; then
    corpora=build-fuzz/short-corpus
    rm -rf "$corpora"
fi
[ $# -eq 0 ] || shift
[ $# -gt 0 ] || set -- basic scenario gltf scxml save recording trace calls

cmake -S . -B build-fuzz -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=Debug \
    -DCMAKE_C_FLAGS_DEBUG="-O1 -gline-tables-only -fsanitize=fuzzer-no-link" \
    -DSTANCE_SANITIZE=address,undefined,float-cast-overflow \
    -DSTANCE_BUILD_SHARED=OFF -DSTANCE_BUILD_EXAMPLES=OFF -DSTANCE_INSTALL=OFF >/dev/null
cmake --build build-fuzz --parallel "$(nproc)" --target fuzzer

# Older sanitizers cannot start under the wider address randomisation of newer kernels.
with_fixed_addresses() {
    if setarch -R true 2>/dev/null; then setarch -R "$@"; else "$@"; fi
}

# The short pass gives the slow targets fewer runs.
limit_for() {
    case $seconds:$1 in
    short:calls | short:trace) echo -seed=1 -runs=500 ;;
    short:basic | short:scenario | short:recording) echo -seed=1 -runs=1500 ;;
    short:*) echo -seed=1 -runs=4000 ;;
    *) echo "-max_total_time=$seconds" ;;
    esac
}

# With so many edges, libFuzzer's entropic schedule would take more time than the targets do.
fuzz() {
    corpus=$corpora/$1
    log=build-fuzz/$1.log
    mkdir -p "$corpus"
    # shellcheck disable=SC2046 # the limit may be two options
    if with_fixed_addresses build-fuzz/bin/fuzzer --target="$1" --seeds="$corpus" $(limit_for "$1") \
        -entropic=0 -max_len=16384 -timeout=300 -malloc_limit_mb=512 -print_final_stats=1 \
        -artifact_prefix="build-fuzz/$1-" "$corpus" >"$log" 2>&1; then
        echo "$1: $(sed -n 's/^stat::number_of_executed_units: *//p' "$log") runs, nothing found"
    else
        tail -n 40 "$log"
        echo "$1: FAILED; see $log"
        return 1
    fi
}

started=
for target; do
    fuzz "$target" &
    started="$started $!"
done
status=0
for job in $started; do
    wait "$job" || status=1
done
exit $status
