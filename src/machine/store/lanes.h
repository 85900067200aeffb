/* How a host is asked for a word's value in many machines at once. Each machine has a lane. */
#ifndef STN_MACHINE_STORE_LANES_H
#define STN_MACHINE_STORE_LANES_H

#include <stddef.h>
#include <stdint.h>

enum { STN_MOST_LANE_OPERANDS = 4 };

/* Lane i has `at[i & varies]`. A constant's `varies` is 0, and it is repeated to fill a vector. */
typedef struct {
    const double *at;
    size_t varies;
} stn_operand;

typedef struct {
    const uint16_t *lanes; /* those that are asked, in rising order */
    uint32_t count;
    uint32_t first_row;
    const uint16_t *offsets; /* by lane: its row, from `first_row` */
    stn_operand operands[STN_MOST_LANE_OPERANDS];
    uint32_t operand_count;
    double *answers; /* by lane; it may be where the first operand is */
} stn_lane_query;

static inline double stn_operand_at(stn_operand operand, size_t lane) {
    return operand.at[lane & operand.varies];
}

static inline uint32_t stn_lane_row(const stn_lane_query *query, size_t lane) {
    return query->first_row + query->offsets[lane];
}

static inline void stn_lane_operands(const stn_lane_query *query, size_t lane, double *operands) {
    for (uint32_t i = 0; i < query->operand_count; i++)
        operands[i] = stn_operand_at(query->operands[i], lane);
}

#endif
