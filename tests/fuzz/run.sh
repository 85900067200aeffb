#!/bin/sh
# Fuzzes the targets side by side with libFuzzer, under ASan and UBSan.
#
#   tests/fuzz/run.sh [SECONDS [TARGET...]]   each for that long (600), keeping what it learns
#   tests/fuzz/run.sh short                   a fixed number of runs from a fixed seed
set -eu
cd "$(dirname "$0")/../.."

limit="-max_total_time=${1:-600}"
if [ "${1:-}" = short ]; then
    limit="-runs=1500 -seed=1"
    rm -rf build-fuzz/corpus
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

fuzz() {
    corpus=build-fuzz/corpus/$1
    log=build-fuzz/$1.log
    mkdir -p "$corpus"
    # shellcheck disable=SC2086 # the limit may be two options
    if with_fixed_addresses build-fuzz/bin/fuzzer --target="$1" --seeds="$corpus" $limit \
        -max_len=8192 -timeout=300 -malloc_limit_mb=512 -print_final_stats=1 \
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
