/* Finds the pairs of a grid's volumes that overlap. Touching counts, and two passive ones never do.
 */
#ifndef STN_STAGE_SPACE_OVERLAPS_H
#define STN_STAGE_SPACE_OVERLAPS_H

#include "stage/space/grid.h"

enum { STN_OVERLAP_MOST_TASKS = 16 };

typedef struct {
    uint64_t *items; /* each has the lower id above the higher */
    uint32_t count, capacity;
} stn_pairs;

/* Starts as all zero. Fill the grid, and then ask for the pairs. */
typedef struct {
    stn_grid grid;
    stn_pairs pairs; /* in rising order */
    stn_pairs spare;
    stn_pairs shares[STN_OVERLAP_MOST_TASKS]; /* their counts go on past what is kept */
    uint32_t task_count, most;
    bool skips_active_pairs; /* the owner's to set: a pair has to have one passive volume */
} stn_overlaps;

/* Closes the grid and fills `pairs`. More than `most` are refused as STANCE_TOO_LARGE. */
stance_result stn_overlaps_find(stn_overlaps *overlaps, uint32_t most,
                                const stance_task_hook *tasks);
void stn_overlaps_release(stn_overlaps *overlaps);

/* Room for this many pairs comes first, so that an ordinary scene never has to grow. */
static inline uint32_t stn_usual_pair_count(uint32_t volumes) {
    return volumes / 4 + 32;
}

#endif
