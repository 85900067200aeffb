/* The scan: which rows are past their tick, or have a variable outside its range or not a number.
 * Ranges are packed as machine/watch.h describes. */
#ifndef STN_MACHINE_CROWD_SCAN_H
#define STN_MACHINE_CROWD_SCAN_H

#include "machine/crowd/wake.h"

typedef struct {
    const stn_value *values;
    const uint32_t *bounds;
    bool integer;
} stn_scan_column;

typedef struct {
    const uint32_t *wake;
    uint32_t next_tick; /* rows that wake before this are due */
    uint32_t column_count;
    stn_scan_column columns[STN_MAX_WATCHED];
    uint64_t *awake;
} stn_scan;

/* Writes the words of `awake` from `first` up to `end`, each for 64 rows. */
typedef void stn_scan_fn(const stn_scan *scan, size_t first, size_t end);

stn_scan_fn *stn_scan_kernel(stance_simd simd);

#endif
