#!/bin/sh
# Runs the tests in build-coverage/ and prints the line coverage of each folder of src/. It fails
# below 95% in all. build-coverage/lines.txt lists the lines that were missed.
set -eu
cd "$(dirname "$0")/../.."

# Threads that race on the counters can leave negative counts, which gcovr cannot read.
flags='--coverage -fprofile-update=atomic'
cmake -S . -B build-coverage -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG="$flags" \
    -DCMAKE_CXX_FLAGS_DEBUG="$flags" -DSTANCE_BUILD_SHARED=OFF -DSTANCE_BUILD_EXAMPLES=OFF \
    -DSTANCE_INSTALL=OFF >/dev/null
cmake --build build-coverage --parallel "$(nproc)"
find build-coverage -name '*.gcda' -delete
# A hard limit on a process would keep it from writing its counts.
ctest --test-dir build-coverage --parallel "$(nproc)" --output-on-failure -E memory_cap

gcovr --root . --filter src/ --txt build-coverage/lines.txt \
    --csv build-coverage/lines.csv build-coverage/src
awk -F, 'NR > 1 { split($1, path, "/"); all[path[2]] += $2; hit[path[2]] += $3; lines += $2; hits += $3 }
    END {
        for (folder in all)
            printf "%-8s %5.1f%% of %d lines\n", folder, 100 * hit[folder] / all[folder], all[folder]
        printf "%-8s %5.1f%% of %d lines\n", "src", 100 * hits / lines, lines
        exit hits < 0.95 * lines
    }' build-coverage/lines.csv
