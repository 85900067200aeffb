/* Finds the victims in a large group, most of whom are far from any blow. The sweeps that may
 * strike the group are put in cells, and each target looks in the one where it stands. */
#ifndef STN_STAGE_STRIKES_SWEEP_CELLS_H
#define STN_STAGE_STRIKES_SWEEP_CELLS_H

#include "stage/strikes/work.h"

/* Starts the cells again, for targets that can be struck no further than `reach` from where they
 * stand. False when out of memory. */
bool stn_sweep_cells_open(stn_strike_work *work, double reach);
/* False if the sweep is too large for the cells, which are then of no use. */
bool stn_sweep_cells_add(stn_strike_work *work, uint32_t sweep);

static inline uint32_t stn_sweep_cell(const stn_sweep_cells *cells, double at) {
    const double middle = 1073741824, last = 2147483646;
    return (uint32_t)(int32_t)stn_lesser(stn_greater(at * cells->scale + middle, 0), last);
}

static inline uint32_t *stn_sweep_bucket(const stn_sweep_cells *cells, uint32_t x, uint32_t z) {
    return &cells->firsts[(x + (z * 0x9e3779b1U >> 10)) & cells->mask];
}

/* The first link of the sweeps that may reach a target here, or 0. */
static inline uint32_t stn_sweeps_near(const stn_sweep_cells *cells, stn_vector at) {
    return *stn_sweep_bucket(cells, stn_sweep_cell(cells, at.x), stn_sweep_cell(cells, at.z));
}

#endif
