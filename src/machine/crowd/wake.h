/* What a sleeping machine is waiting for. After its update, its rules are reduced to one tick and
 * to a range for each variable, within which every rule gives the answer that it gives now.
 *
 * Anything that cannot be put that way keeps the machine awake, so watches decide only how fast a
 * crowd runs and never what it does. */
#ifndef STN_MACHINE_CROWD_WAKE_H
#define STN_MACHINE_CROWD_WAKE_H

#include "machine/store/store.h"

#include <string.h>

enum { STN_MAX_WATCHED = 64 };

typedef struct stn_wake_table {
    double step;
    stance_variable_id variables[STN_MAX_WATCHED];
    struct stn_rule_bitset
        *bitsets;     /* by state; NULL for a chart with regions, or a very large one */
    uint8_t *columns; /* by variable: its place in `variables` + 1, or 0 */
} stn_wake_table;

/* A range is two floats cut to their upper 16 bits and rounded inward, the high one in the upper
 * half of a word. */
#define STN_OPEN_RANGE 0x7f80ff80U
#define STN_EMPTY_RANGE 0xff807f80U

static inline float stn_range_end(uint32_t bits) {
    float value;
    bits &= 0xffff0000U;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint32_t stn_range_intersect(uint32_t a, uint32_t b) {
    float ends[2] = {stn_range_end(a << 16), stn_range_end(a)};
    float low = stn_range_end(b << 16);
    float high = stn_range_end(b);
    ends[0] = ends[0] > low ? ends[0] : low;
    ends[1] = ends[1] < high ? ends[1] : high;
    uint32_t bits[2];
    memcpy(bits, ends, sizeof bits);
    return bits[1] | bits[0] >> 16;
}

/* The values around those with `outcome` for which a test gives the same answer. */
uint32_t stn_range_of_outcome(double number, unsigned relation, unsigned outcome);

/* Whether the scan is able to follow a comparison of this variable with this number. */
bool stn_can_watch(const stn_store *store, stance_variable_id variable, double number);

/* The count of updates in a state at which `duration` has passed. */
uint32_t stn_updates_for(stn_duration duration, double step);

static inline uint32_t *stn_wake_bounds(const stn_store *store, uint32_t column) {
    return store->wake.bounds + (size_t)column * store->capacity;
}

/* Brings the table up to date with the chart, waking every row if it was not. */
bool stn_wake_refresh(stn_store *store);
void stn_wake_all(stn_store *store);

/* Sets the watch of a row that has just had its update. The table must be up to date. */
void stn_wake_set_condition(stn_store *store, uint32_t row);

#endif
