/* Finds the pairs that overlap among spheres and axis-aligned boxes, in time that grows in step
 * with their number. Shapes are sorted by size into levels, and each level has a grid of its own.
 */
#ifndef STN_STAGE_WORLD_GRID_H
#define STN_STAGE_WORLD_GRID_H

#include <stance/base.h>

typedef struct {
    float centre[3], half[3]; /* a sphere has its radius in all three */
    int32_t id;
    uint8_t is_sphere, passive, level, unused;
} stn_volume;

typedef struct stn_grid stn_grid;

/* Gives room for `count` volumes to be filled in, making the grid if it is NULL. */
stn_volume *stn_grid_open(stn_grid **grid, const stance_allocator *allocator, uint32_t count);
void stn_grid_destroy(stn_grid *grid, const stance_allocator *allocator);

/* Each pair has the lower id above the higher, and they come in rising order. They are the grid's
 * until its next use. More than `most` are refused as STANCE_TOO_LARGE. */
stance_result stn_grid_find_pairs(stn_grid *grid, uint32_t count, uint32_t most,
                                  const stance_task_hook *tasks, const uint64_t **pairs,
                                  uint32_t *pair_count);

#endif
