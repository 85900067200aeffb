/* Answers what an expression asks of the stage: positions, distances and held actions. */
#ifndef STN_STAGE_TICK_QUERIES_H
#define STN_STAGE_TICK_QUERIES_H

#include "stage/world/stage.h"

/* The host's `query`. */
double stn_stage_query(void *data, stance_machine *machine, const stn_node *node,
                       const double *operands, size_t count);
bool stn_stage_query_lanes(void *data, const stn_node *node, const stn_lane_query *asked);

#endif
