/* Answers which of a set of points are near a place. It looks through them all for the first few
 * questions, then sorts them into a flat grid, and builds a k-d tree once that has cost as much as
 * the tree would. A distance is the square root of the summed squares, x first, as in `distance()`.
 */
#ifndef STN_STAGE_SPACE_POINT_INDEX_H
#define STN_STAGE_SPACE_POINT_INDEX_H

#include "base/assert.h"

#include <stance/base.h>

typedef struct {
    double at[3];
    int32_t id;
} stn_point;

/* Square cells over the points' bounds along x and z. */
typedef struct {
    double least[2], most[2], scale;
    uint32_t counts[2]; /* 0 until the points are sorted */
    uint32_t *words;    /* four for each point: their order, their cells, and each cell's start */
} stn_point_cells;

/* Starts as all zero. */
typedef struct {
    stn_point *points;
    struct stn_point_node *nodes;
    uint64_t *found; /* twice `capacity` */
    uint32_t count, capacity;
    uint32_t node_count; /* 0 until it is built */
    stn_point_cells cells;
    uint64_t effort; /* points and rows of cells that have been looked at without the tree */
    uint32_t questions;
    bool was_busy; /* the last points were asked enough to be worth sorting, so these will be */
} stn_point_index;

/* The points within `radius` of `from`, its edge included, but for the one whose id is `except`. */
typedef struct {
    double from[3];
    double radius; /* may be infinite */
    int32_t except;
} stn_point_query;

/* Empties it, and makes room for `count` points. Nothing else allocates. */
bool stn_point_index_open(stn_point_index *index, const stance_allocator *allocator,
                          uint32_t count);
void stn_point_index_release(stn_point_index *index, const stance_allocator *allocator);

/* `id` is above zero. */
static inline void stn_point_index_add(stn_point_index *index, int32_t id, const double *at) {
    STN_ASSERT(index->count < index->capacity && index->node_count == 0 && id > 0);
    index->points[index->count++] = (stn_point){{at[0], at[1], at[2]}, id};
}

/* 0 for none. A tie goes to the lower id. */
int32_t stn_point_index_nearest(stn_point_index *index, const stn_point_query *query);
/* With no `except`, the tree counts whole branches at a time. */
uint32_t stn_point_index_count(stn_point_index *index, const stn_point_query *query);
/* Puts the ids in `index->found`, in rising order, and gives their number. */
uint32_t stn_point_index_within(stn_point_index *index, const stn_point_query *query);

#endif
