#include "stage/space/overlaps.h"

#include "base/compiler.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/tasks.h"
#include "stage/space/sort.h"

#include <math.h>
#include <string.h>

enum { OVERLAP_VOLUMES_PER_TASK = 1024 };

/* One task's search, and the volume that it has come to. */
typedef struct {
    const stn_grid *grid;
    stn_pairs found;
    uint32_t task, task_count, most;
    uint32_t given;
} pair_search;

/* Some cells in a row along x. */
typedef struct {
    uint32_t from, to, y, z;
} cell_row;

static bool volumes_overlap(const stn_grid *grid, const stn_volume *one, const stn_volume *other) {
    const stn_grid_shape *a = &grid->shapes[one->shape], *b = &grid->shapes[other->shape];
    double gaps[3], squares = 0;
    bool apart = false;
    for (size_t axis = 0; axis < 3; axis++) {
        gaps[axis] = fabs((double)one->centre[axis] - other->centre[axis]);
        apart |= gaps[axis] > (double)a->half[axis] + b->half[axis];
    }
    if (apart)
        return false;
    double radii = (a->is_sphere ? a->half[0] : 0.0) + (b->is_sphere ? b->half[0] : 0.0);
    if (a->is_sphere && b->is_sphere)
        return gaps[0] * gaps[0] + gaps[1] * gaps[1] + gaps[2] * gaps[2] <= radii * radii;
    for (size_t axis = 0; axis < 3; axis++) {
        double gap = gaps[axis] -
                     ((a->is_sphere ? 0.0 : a->half[axis]) + (b->is_sphere ? 0.0 : b->half[axis]));
        squares += gap > 0 ? gap * gap : 0;
    }
    return squares <= radii * radii;
}

static bool is_in_cell_row(const stn_size_class *sizes, const float *at, const cell_row *row) {
    uint32_t x = stn_grid_cell(sizes, 0, at[0]);
    return x >= row->from && x <= row->to && stn_grid_cell(sizes, 1, at[1]) == row->y &&
           stn_grid_cell(sizes, 2, at[2]) == row->z;
}

/* Tries the sorted volumes from `first` to `end`. Rows share buckets, so with a `row` those of
 * other rows are left for their own turn. */
static void search_range(pair_search *search, const stn_size_class *sizes, uint32_t first,
                         uint32_t end, const cell_row *row) {
    const stn_grid *grid = search->grid;
    const stn_volume *volume = &grid->volumes[search->given];
    const float *half = grid->shapes[volume->shape].half;
    float x = volume->centre[0], z = volume->centre[2];
    float most_x = half[0] * 1.01F + sizes->span[0] / 2,
          most_z = half[2] * 1.01F + sizes->span[2] / 2;
    for (uint32_t at = first; at < end; at++) {
        if ((fabsf(grid->sorted.x[at] - x) > most_x) | (fabsf(grid->sorted.z[at] - z) > most_z))
            continue;
        uint32_t other = grid->sorted.given[at];
        if (!volumes_overlap(grid, volume, &grid->volumes[other]) ||
            (row && !is_in_cell_row(sizes, grid->volumes[other].centre, row)))
            continue;
        uint64_t a = (uint32_t)grid->ids[search->given], b = (uint32_t)grid->ids[other];
        if (search->found.count < search->found.capacity)
            search->found.items[search->found.count] = a < b ? a << 32 | b : b << 32 | a;
        search->found.count++;
    }
}

/* Tries `count` buckets from `bucket` on, which are fewer than the table has. It starts no sooner
 * than the sorted volume `after`. */
STN_INLINE void search_buckets(pair_search *search, const stn_size_class *sizes, uint32_t bucket,
                               uint32_t count, uint32_t after, const cell_row *row) {
    const uint32_t *starts = search->grid->starts + sizes->first_bucket;
    uint32_t size = sizes->mask + 1, first = bucket & sizes->mask, end = first + count;
    STN_ASSERT(count <= size);
    search_range(search, sizes, starts[first] > after ? starts[first] : after,
                 starts[end < size ? end : size], row);
    if (STN_UNLIKELY(end > size))
        search_range(search, sizes, starts[0], starts[end - size], row);
}

/* ---- Within one class. Each volume looks only ahead, so that a pair is met once. ---- */

/* The cells around a volume never share a bucket, so none that it touches is met twice. */
static void search_ahead(pair_search *search, const stn_size_class *sizes, uint32_t at) {
    uint32_t marked = search->grid->sorted.homes[at];
    uint32_t home = (marked & ~STN_GRID_REACHES_UP) - sizes->first_bucket;
    search->given = search->grid->sorted.given[at];
    search_buckets(search, sizes, home, 2, at + 1, NULL);
    search_buckets(search, sizes, home + sizes->pitch_z - 1, 3, 0, NULL);
    if (STN_UNLIKELY(marked & STN_GRID_REACHES_UP))
        for (uint32_t row = 0; row < 3; row++)
            search_buckets(search, sizes, home + sizes->pitch_y + (row - 1) * sizes->pitch_z - 1, 3,
                           0, NULL);
}

/* With a fixed count and no branch, this compiles to a few vector instructions. */
STN_INLINE bool any_lane_is_near(const stn_grid *grid, const stn_size_class *sizes, uint32_t at,
                                 uint32_t beside, uint32_t behind) {
    const float *xs = grid->sorted.x, *zs = grid->sorted.z;
    const float *x1 = xs + beside, *z1 = zs + beside, *x2 = xs + behind, *z2 = zs + behind;
    float x = xs[at], z = zs[at], most_x = sizes->span[0], most_z = sizes->span[2];
    uint32_t close[STN_GRID_LANES];
    STN_KEEP_LOOP
    for (size_t lane = 0; lane < STN_GRID_LANES; lane++)
        close[lane] =
            (uint32_t)(((fabsf(x1[lane] - x) <= most_x) & (fabsf(z1[lane] - z) <= most_z)) |
                       ((fabsf(x2[lane] - x) <= most_x) & (fabsf(z2[lane] - z) <= most_z)));
    uint64_t halves[2];
    memcpy(halves, close, sizeof halves);
    return (halves[0] | halves[1]) != 0;
}

/* False for most volumes of a scene that is not crowded. */
STN_INLINE bool may_touch_ahead(const stn_grid *grid, const stn_size_class *sizes, uint32_t at) {
    const uint32_t *starts = grid->starts + sizes->first_bucket;
    /* One that reaches up seems to be past the table's end. */
    uint32_t home = grid->sorted.homes[at] - sizes->first_bucket;
    uint32_t next_row = (home + sizes->pitch_z - 1) & sizes->mask;
    if (STN_UNLIKELY((home >= sizes->mask) | (next_row + 1 >= sizes->mask)))
        return true;
    uint32_t behind = starts[next_row];
    return (starts[home + 2] - (at + 1) > STN_GRID_LANES) |
           (starts[next_row + 3] - behind > STN_GRID_LANES) |
           any_lane_is_near(grid, sizes, at, at + 1, behind);
}

static uint32_t share_start(const pair_search *search, const stn_size_class *sizes, uint32_t task) {
    return sizes->first + (uint32_t)((uint64_t)sizes->count * task / search->task_count);
}

static void search_within_class(pair_search *search, const stn_size_class *sizes) {
    /* Copies, which can stay in registers. */
    const stn_grid grid = *search->grid;
    const stn_size_class own = *sizes;
    uint32_t end = share_start(search, sizes, search->task + 1);
    for (uint32_t first = share_start(search, sizes, search->task); first < end; first += 64) {
        uint64_t chosen = 0;
        for (uint32_t i = end - first < 64 ? end - first : 64; i-- > 0;)
            chosen = 2 * chosen + may_touch_ahead(&grid, &own, first + i);
        for (; chosen && search->found.count <= search->most; chosen &= chosen - 1)
            search_ahead(search, sizes, first + stn_lowest_bit(chosen));
    }
}

/* ---- Between two classes ---- */

static void search_other_class(pair_search *search, const stn_size_class *sizes) {
    const stn_volume *volume = &search->grid->volumes[search->given];
    const float *half = search->grid->shapes[volume->shape].half;
    uint32_t from[3], to[3];
    double cells = 1;
    for (size_t axis = 0; axis < 3; axis++) {
        double reach = half[axis] * 1.000001 + sizes->span[axis] / 2;
        from[axis] = stn_grid_cell(sizes, axis, volume->centre[axis] - reach);
        to[axis] = stn_grid_cell(sizes, axis, volume->centre[axis] + reach);
        cells *= to[axis] - from[axis] + 1;
    }
    if (cells > sizes->mask) {
        search_range(search, sizes, sizes->first, sizes->first + sizes->count, NULL);
        return;
    }
    for (uint32_t y = from[1]; y <= to[1]; y++)
        for (uint32_t z = from[2]; z <= to[2]; z++)
            search_buckets(search, sizes, stn_grid_bucket(sizes, from[0], y, z),
                           to[0] - from[0] + 1, 0, &(cell_row){from[0], to[0], y, z});
}

/* About how many volumes are tried if those of `asking` look in the cells of `asked`. */
static double cost_of_asking(const stn_size_class *asking, const stn_size_class *asked) {
    const double cost_of_start = 8, cost_of_row = 6;
    double cells[3];
    for (size_t axis = 0; axis < 3; axis++)
        cells[axis] = 1 + ((double)asking->span[axis] + asked->span[axis]) * asked->scale[axis];
    double rows = cells[1] * cells[2];
    double each =
        rows * cells[0] > asked->mask ? asked->count : rows * (cost_of_row + cells[0] / 2);
    return asking->count * (cost_of_start + each);
}

static void search_between_classes(pair_search *search, const stn_size_class *a,
                                   const stn_size_class *b) {
    const stn_size_class *asking = cost_of_asking(a, b) < cost_of_asking(b, a) ? a : b;
    uint32_t end = share_start(search, asking, search->task + 1);
    for (uint32_t at = share_start(search, asking, search->task);
         at < end && search->found.count <= search->most; at++) {
        search->given = search->grid->sorted.given[at];
        search_other_class(search, asking == a ? b : a);
    }
}

/* ---- The whole search ---- */

static void search_share(size_t task, void *context) {
    stn_overlaps *overlaps = context;
    const stn_grid *grid = &overlaps->grid;
    pair_search search = {
        .grid = grid,
        .found = {overlaps->shares[task].items, 0, overlaps->shares[task].capacity},
        .task = (uint32_t)task,
        .task_count = overlaps->task_count,
        .most = overlaps->most};
    for (uint32_t i = 0; i < grid->class_count; i++) {
        const stn_size_class *sizes = &grid->classes[i];
        if (sizes->passive)
            continue;
        if (!overlaps->skips_active_pairs)
            search_within_class(&search, sizes);
        for (uint32_t k = 0; k < grid->class_count; k++)
            if ((k > i && !overlaps->skips_active_pairs) || grid->classes[k].passive)
                search_between_classes(&search, sizes, &grid->classes[k]);
    }
    overlaps->shares[task].count = search.found.count;
}

static bool reserve_pairs(const stn_overlaps *overlaps, stn_pairs *pairs, uint32_t count) {
    return stn_reserve(overlaps->grid.allocator, &pairs->items, &pairs->capacity, count,
                       sizeof *pairs->items);
}

/* Searches again if some task ran out of room. */
static stance_result search_all_shares(stn_overlaps *overlaps, const stance_task_hook *tasks,
                                       uint32_t *total) {
    stn_pairs *shares = overlaps->shares, *end = shares + overlaps->task_count;
    for (stn_pairs *share = shares; share < end; share++)
        share->count = stn_usual_pair_count(overlaps->grid.count / overlaps->task_count);
    for (bool fits = false; !fits;) {
        for (stn_pairs *share = shares; share < end; share++)
            if (!reserve_pairs(overlaps, share, share->count))
                return stn_out_of_memory();
        stn_run_tasks(tasks, search_share, overlaps->task_count, overlaps);
        fits = true;
        *total = 0;
        for (const stn_pairs *share = shares; share < end; share++) {
            fits &= share->count <= share->capacity;
            *total += share->count;
        }
        if (*total > overlaps->most)
            return stn_refuse(STANCE_TOO_LARGE, "more than %u pairs of shapes overlap",
                              (unsigned)overlaps->most);
    }
    return stn_ok();
}

stance_result stn_overlaps_find(stn_overlaps *overlaps, uint32_t most,
                                const stance_task_hook *tasks) {
    uint32_t shares = overlaps->grid.count / OVERLAP_VOLUMES_PER_TASK + 1, total = 0;
    overlaps->most = most;
    overlaps->task_count = shares < STN_OVERLAP_MOST_TASKS ? shares : STN_OVERLAP_MOST_TASKS;
    overlaps->pairs.count = 0;
    if (!stn_grid_close(&overlaps->grid))
        return stn_out_of_memory();
    STN_TRY(search_all_shares(overlaps, tasks, &total));
    uint32_t usual = stn_usual_pair_count(overlaps->grid.count),
             room = total > usual ? total : usual;
    stn_pairs *pairs = &overlaps->pairs;
    if (!reserve_pairs(overlaps, pairs, room) || !reserve_pairs(overlaps, &overlaps->spare, room))
        return stn_out_of_memory();
    for (uint32_t task = 0; task < overlaps->task_count; task++) {
        const stn_pairs *share = &overlaps->shares[task];
        memcpy(pairs->items + pairs->count, share->items, share->count * sizeof *share->items);
        pairs->count += share->count;
    }
    stn_sort_keys(pairs->items, overlaps->spare.items, pairs->count);
    return stn_ok();
}

void stn_overlaps_release(stn_overlaps *overlaps) {
    const stance_allocator *allocator = overlaps->grid.allocator;
    for (size_t i = 0; i < STN_OVERLAP_MOST_TASKS; i++)
        stn_release(allocator, overlaps->shares[i].items);
    stn_release(allocator, overlaps->pairs.items);
    stn_release(allocator, overlaps->spare.items);
    stn_grid_release(&overlaps->grid);
}
