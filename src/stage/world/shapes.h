/* Finds the pairs of targets whose shapes overlap. */
#ifndef STN_STAGE_WORLD_SHAPES_H
#define STN_STAGE_WORLD_SHAPES_H

#include "stage/world/stage.h"

/* Leaves them in the stage's `overlap_search.pairs`. `count` is no less than the number of shapes.
 */
stance_result stn_stage_search_shapes(stance_stage *stage, uint32_t count);

#endif
