#include "stage/world/grid.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/tasks.h"

#include <math.h>
#include <string.h>

enum { GRID_LEVELS = 16, GRID_MOST_TASKS = 16, GRID_VOLUMES_PER_TASK = 512 };

/* A volume is in the one cell that holds its centre. Cells are twice as wide as the widest volume,
 * so a search looks in at most two along each axis. Neighbouring cells are a fixed distance apart
 * in the table, which lets a pass in table order read memory in a few straight lines. */
typedef struct {
    uint32_t count, first_bucket, mask;
    uint32_t pitch[3];
    float least[3], most[3]; /* of the centres */
    float reach[3];          /* the largest half width */
    double scale[3];         /* cells a metre */
    uint32_t last_cell[3];
} grid_level;

typedef struct {
    uint64_t *pairs;
    uint32_t count, capacity; /* the count goes on past what is kept */
} grid_finds;

struct stn_grid {
    const stance_allocator *allocator;
    stn_volume *given, *sorted;
    uint32_t *homes, *starts; /* each given volume's bucket, and each bucket's first sorted one */
    uint64_t *pairs, *spare_pairs;
    uint32_t given_capacity, sorted_capacity, home_capacity, start_capacity, pair_capacity,
        spare_capacity;
    uint32_t count, task_count, most, last_level;
    grid_level levels[GRID_LEVELS];
    grid_finds finds[GRID_MOST_TASKS];
};

stn_volume *stn_grid_open(stn_grid **grid, const stance_allocator *allocator, uint32_t count) {
    if (!*grid)
        *grid = stn_allocate(allocator, 1, sizeof **grid);
    stn_grid *open = *grid;
    if (!open)
        return NULL;
    open->allocator = allocator;
    size_t room = (size_t)count + 1;
    bool made =
        stn_reserve(allocator, &open->given, &open->given_capacity, room, sizeof *open->given) &&
        stn_reserve(allocator, &open->sorted, &open->sorted_capacity, room, sizeof *open->sorted) &&
        stn_reserve(allocator, &open->homes, &open->home_capacity, room, sizeof *open->homes);
    return made ? open->given : NULL;
}

void stn_grid_destroy(stn_grid *grid, const stance_allocator *allocator) {
    if (!grid)
        return;
    for (size_t i = 0; i < GRID_MOST_TASKS; i++)
        stn_release(allocator, grid->finds[i].pairs);
    void *blocks[] = {grid->given, grid->sorted,      grid->homes, grid->starts,
                      grid->pairs, grid->spare_pairs, grid};
    for (size_t i = 0; i < STN_COUNT(blocks); i++)
        stn_release(allocator, blocks[i]);
}

/* Each level is for volumes four times as large as the one before, from a millimetre up. */
static uint8_t level_of_volume(const stn_volume *volume) {
    float half = volume->half[0] > volume->half[1] ? volume->half[0] : volume->half[1];
    half = half > volume->half[2] ? half : volume->half[2];
    uint32_t bits;
    memcpy(&bits, &half, sizeof bits);
    int level = ((int)(bits >> 23 & 0xff) - 116) / 2;
    return (uint8_t)(level < 0 ? 0 : level < GRID_LEVELS ? level : GRID_LEVELS - 1);
}

static uint32_t grid_cell(const grid_level *level, size_t axis, double at) {
    double cell = (at - level->least[axis]) * level->scale[axis];
    return cell <= 0 ? 0 : cell < level->last_cell[axis] ? (uint32_t)cell : level->last_cell[axis];
}

static uint32_t grid_bucket(const grid_level *level, uint32_t x, uint32_t y, uint32_t z) {
    return level->first_bucket + ((x + y * level->pitch[1] + z * level->pitch[2]) & level->mask);
}

static void measure_levels(stn_grid *grid) {
    memset(grid->levels, 0, sizeof grid->levels);
    for (uint32_t i = 0; i < grid->count; i++) {
        stn_volume *volume = &grid->given[i];
        volume->level = level_of_volume(volume);
        grid_level *level = &grid->levels[volume->level];
        bool first = level->count++ == 0;
        for (size_t axis = 0; axis < 3; axis++) {
            float at = volume->centre[axis], half = volume->half[axis];
            level->least[axis] = first || at < level->least[axis] ? at : level->least[axis];
            level->most[axis] = first || at > level->most[axis] ? at : level->most[axis];
            level->reach[axis] = half > level->reach[axis] ? half : level->reach[axis];
        }
    }
}

/* Gives the number of buckets. */
static uint32_t lay_out_levels(stn_grid *grid) {
    uint32_t buckets = 0;
    double widest[3] = {1e-6, 1e-6, 1e-6}; /* smaller volumes search the larger levels too */
    for (uint32_t index = 0; index < GRID_LEVELS; index++) {
        grid_level *level = &grid->levels[index];
        if (level->count == 0)
            continue;
        for (size_t axis = 0; axis < 3; axis++) {
            widest[axis] = level->reach[axis] > widest[axis] ? level->reach[axis] : widest[axis];
            level->scale[axis] = 1 / (4 * widest[axis]);
            level->last_cell[axis] = INT32_MAX;
            level->last_cell[axis] = grid_cell(level, axis, level->most[axis]);
        }
        uint32_t size = 1;
        while (size < 2 * level->count)
            size *= 2;
        uint64_t across = (uint64_t)level->last_cell[0] + 1,
                 layer = across * (level->last_cell[2] + 1U);
        level->pitch[2] = across <= size / 8 ? (uint32_t)across : 0x85ebca6bU;
        level->pitch[1] = layer <= size / 2 ? (uint32_t)layer : 0x9e3779b1U;
        level->first_bucket = buckets;
        level->mask = size - 1;
        buckets += size;
        grid->last_level = index;
    }
    return buckets;
}

static bool sort_volumes(stn_grid *grid) {
    measure_levels(grid);
    uint32_t buckets = lay_out_levels(grid);
    if (!stn_reserve(grid->allocator, &grid->starts, &grid->start_capacity,
                     (size_t)grid->count * 4 + 1, sizeof *grid->starts))
        return false;
    memset(grid->starts, 0, ((size_t)buckets + 1) * sizeof *grid->starts);
    for (uint32_t i = 0; i < grid->count; i++) {
        const float *at = grid->given[i].centre;
        const grid_level *level = &grid->levels[grid->given[i].level];
        grid->homes[i] = grid_bucket(level, grid_cell(level, 0, at[0]), grid_cell(level, 1, at[1]),
                                     grid_cell(level, 2, at[2]));
        grid->starts[grid->homes[i]]++;
    }
    for (uint32_t bucket = 1; bucket <= buckets; bucket++)
        grid->starts[bucket] += grid->starts[bucket - 1];
    for (uint32_t i = grid->count; i-- > 0;)
        grid->sorted[--grid->starts[grid->homes[i]]] = grid->given[i];
    return true;
}

/* Touching counts. */
static bool volumes_overlap(const stn_volume *a, const stn_volume *b) {
    double gaps[3], squares = 0;
    bool apart = a->passive & b->passive;
    for (size_t axis = 0; axis < 3; axis++) {
        gaps[axis] = fabs((double)a->centre[axis] - b->centre[axis]);
        apart |= gaps[axis] > (double)a->half[axis] + b->half[axis];
    }
    if (apart)
        return false;
    for (size_t axis = 0; axis < 3; axis++) {
        double gap = gaps[axis] -
                     ((a->is_sphere ? 0.0 : a->half[axis]) + (b->is_sphere ? 0.0 : b->half[axis]));
        squares += gap > 0 ? gap * gap : 0;
    }
    double radii = (a->is_sphere ? a->half[0] : 0.0) + (b->is_sphere ? b->half[0] : 0.0);
    return squares <= radii * radii;
}

static void search_cell(const stn_grid *grid, const grid_level *level, uint32_t index,
                        const uint32_t *cell, grid_finds *finds) {
    const stn_volume *a = &grid->sorted[index];
    uint32_t bucket = grid_bucket(level, cell[0], cell[1], cell[2]), first = grid->starts[bucket];
    for (uint32_t other = first > index ? first : index + 1; other < grid->starts[bucket + 1];
         other++) {
        const stn_volume *b = &grid->sorted[other];
        /* Cells share buckets, so the same volume can be met more than once. */
        if (!volumes_overlap(a, b) || grid_cell(level, 0, b->centre[0]) != cell[0] ||
            grid_cell(level, 1, b->centre[1]) != cell[1] ||
            grid_cell(level, 2, b->centre[2]) != cell[2])
            continue;
        if (finds->count < finds->capacity)
            finds->pairs[finds->count] = a->id < b->id ? (uint64_t)a->id << 32 | (uint32_t)b->id
                                                       : (uint64_t)b->id << 32 | (uint32_t)a->id;
        finds->count++;
    }
}

static void search_level(const stn_grid *grid, const grid_level *level, uint32_t index,
                         grid_finds *finds) {
    const stn_volume *volume = &grid->sorted[index];
    uint32_t from[3], to[3], cell[3];
    for (size_t axis = 0; axis < 3; axis++) {
        double reach = (double)volume->half[axis] + level->reach[axis];
        from[axis] = grid_cell(level, axis, volume->centre[axis] - reach);
        to[axis] = grid_cell(level, axis, volume->centre[axis] + reach);
    }
    for (cell[1] = from[1]; cell[1] <= to[1]; cell[1]++)
        for (cell[2] = from[2]; cell[2] <= to[2]; cell[2]++)
            for (cell[0] = from[0]; cell[0] <= to[0]; cell[0]++)
                search_cell(grid, level, index, cell, finds);
}

static void search_share(size_t task, void *context) {
    stn_grid *grid = context;
    grid_finds finds = {grid->finds[task].pairs, 0, grid->finds[task].capacity};
    uint32_t end = (uint32_t)((uint64_t)grid->count * (task + 1) / grid->task_count);
    for (uint32_t index = (uint32_t)((uint64_t)grid->count * task / grid->task_count);
         index < end && finds.count <= grid->most; index++)
        for (uint32_t level = grid->sorted[index].level; level <= grid->last_level; level++)
            if (grid->levels[level].count > 0)
                search_level(grid, &grid->levels[level], index, &finds);
    grid->finds[task].count = finds.count;
}

/* By bytes, lowest first, passing over those that all the pairs share. */
static void sort_pairs(stn_grid *grid, uint32_t count) {
    uint64_t differing = 0;
    for (uint32_t i = 1; i < count; i++)
        differing |= grid->pairs[i] ^ grid->pairs[0];
    uint64_t *from = grid->pairs, *to = grid->spare_pairs;
    for (unsigned shift = 0; shift < 64; shift += 8) {
        if (!(differing >> shift & 0xff))
            continue;
        uint32_t starts[257] = {0};
        for (uint32_t i = 0; i < count; i++)
            starts[(from[i] >> shift & 0xff) + 1]++;
        for (size_t byte = 1; byte < 256; byte++)
            starts[byte] += starts[byte - 1];
        for (uint32_t i = 0; i < count; i++)
            to[starts[from[i] >> shift & 0xff]++] = from[i];
        uint64_t *filled = to;
        to = from;
        from = filled;
    }
    if (from != grid->pairs)
        memcpy(grid->pairs, from, count * sizeof *from);
}

/* Room for a pair for each volume comes first, so that an ordinary scene never has to grow. */
static stance_result search_grid(stn_grid *grid, const stance_task_hook *tasks, uint32_t *total) {
    for (uint32_t task = 0; task < grid->task_count; task++)
        grid->finds[task].count = grid->count / grid->task_count + 16;
    for (bool fits = false; !fits;) {
        for (grid_finds *finds = grid->finds; finds < grid->finds + grid->task_count; finds++)
            if (!stn_reserve(grid->allocator, &finds->pairs, &finds->capacity, finds->count,
                             sizeof *finds->pairs))
                return stn_out_of_memory();
        stn_run_tasks(tasks, search_share, grid->task_count, grid);
        fits = true;
        *total = 0;
        for (uint32_t task = 0; task < grid->task_count; task++) {
            fits &= grid->finds[task].count <= grid->finds[task].capacity;
            *total += grid->finds[task].count;
        }
        if (*total > grid->most)
            return stn_refuse(
                STANCE_TOO_LARGE,
                "more than %u pairs of shapes overlap, so the contacts stay as they were",
                (unsigned)grid->most);
    }
    return stn_ok();
}

stance_result stn_grid_find_pairs(stn_grid *grid, uint32_t count, uint32_t most,
                                  const stance_task_hook *tasks, const uint64_t **pairs,
                                  uint32_t *pair_count) {
    uint32_t shares = count / GRID_VOLUMES_PER_TASK + 1;
    grid->count = count;
    grid->most = most;
    grid->task_count = shares < GRID_MOST_TASKS ? shares : GRID_MOST_TASKS;
    if (!sort_volumes(grid))
        return stn_out_of_memory();
    STN_TRY(search_grid(grid, tasks, pair_count));
    size_t room = (size_t)(*pair_count > count ? *pair_count : count) + 1;
    if (!stn_reserve(grid->allocator, &grid->pairs, &grid->pair_capacity, room,
                     sizeof *grid->pairs) ||
        !stn_reserve(grid->allocator, &grid->spare_pairs, &grid->spare_capacity, room,
                     sizeof *grid->pairs))
        return stn_out_of_memory();
    uint64_t *end = grid->pairs;
    for (uint32_t task = 0; task < grid->task_count; task++) {
        memcpy(end, grid->finds[task].pairs, grid->finds[task].count * sizeof *end);
        end += grid->finds[task].count;
    }
    sort_pairs(grid, *pair_count);
    *pairs = grid->pairs;
    return stn_ok();
}
