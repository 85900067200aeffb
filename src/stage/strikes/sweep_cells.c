#include "stage/strikes/sweep_cells.h"

#include <string.h>

enum { BUCKETS_A_SWEEP = 16, LINKS_A_SWEEP = 16, MOST_CELLS_OF_A_SWEEP = 64 };

bool stn_sweep_cells_open(stn_strike_work *work, double reach) {
    const stance_allocator *allocator = stn_stage_allocator(work->stage);
    stn_sweep_cells *cells = &work->cells;
    size_t buckets = 64;
    while (buckets < (size_t)work->sweep_count * BUCKETS_A_SWEEP)
        buckets *= 2;
    if (!stn_reserve(allocator, &cells->firsts, &cells->bucket_capacity, buckets,
                     sizeof *cells->firsts) ||
        !stn_reserve(allocator, &cells->links, &cells->link_capacity,
                     (size_t)work->sweep_count * LINKS_A_SWEEP + MOST_CELLS_OF_A_SWEEP + 1,
                     sizeof *cells->links))
        return false;
    memset(cells->firsts, 0, buckets * sizeof *cells->firsts);
    cells->mask = (uint32_t)buckets - 1;
    cells->link_count = 1;
    cells->reach = reach;
    cells->scale = 1 / (2 * reach);
    return true;
}

bool stn_sweep_cells_add(stn_strike_work *work, uint32_t sweep) {
    const double rounding = 1.001;
    stn_sweep_cells *cells = &work->cells;
    const stn_sweep *added = &work->sweeps[sweep];
    double margin = (cells->reach + added->box->plan.numbers[STN_BOX_RADIUS]) * rounding;
    uint32_t left = stn_sweep_cell(cells, added->bounds.least.x - margin),
             right = stn_sweep_cell(cells, added->bounds.most.x + margin),
             front = stn_sweep_cell(cells, added->bounds.least.z - margin),
             back = stn_sweep_cell(cells, added->bounds.most.z + margin);
    uint64_t covered = (uint64_t)(right - left + 1) * (back - front + 1);
    if (covered > MOST_CELLS_OF_A_SWEEP || cells->link_count + covered > cells->link_capacity)
        return false;
    for (uint32_t z = front; z <= back; z++) {
        for (uint32_t x = left; x <= right; x++) {
            uint32_t *first = stn_sweep_bucket(cells, x, z);
            if (*first && cells->links[*first].sweep == sweep)
                continue; /* two of its cells share a bucket */
            cells->links[cells->link_count] = (stn_sweep_link){sweep, *first};
            *first = cells->link_count++;
        }
    }
    return true;
}
