#include "stage/space/grid.h"

#include "base/compiler.h"
#include "base/memory.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Most games are flat, so tall cells spare most volumes a look at another layer. */
enum { GRID_CELL_TALLNESS = 4, GRID_SIZE_STEPS = 12 };
/* From this many up, the pitches below give 27 cells that lie together 27 buckets. */
enum { GRID_FEWEST_BUCKETS = 64 };

static void release_grid_volumes(stn_grid *grid) {
    void *blocks[] = {grid->volumes,  grid->ids,          grid->homes,       grid->sorted.x,
                      grid->sorted.z, grid->sorted.homes, grid->sorted.given};
    for (size_t i = 0; i < STN_COUNT(blocks); i++)
        stn_release(grid->allocator, blocks[i]);
}

static bool grow_grid(stn_grid *grid, uint32_t count) {
    uint32_t grown = grid->capacity + grid->capacity / 2, capacity = count > grown ? count : grown;
    size_t room = (size_t)capacity + STN_GRID_LANES;
    void *words[] = {&grid->ids,      &grid->homes,        &grid->sorted.x,
                     &grid->sorted.z, &grid->sorted.homes, &grid->sorted.given};
    bool made = stn_resize(grid->allocator, &grid->volumes, 0, room, sizeof *grid->volumes);
    for (size_t i = 0; made && i < STN_COUNT(words); i++)
        made = stn_resize(grid->allocator, words[i], 0, room, sizeof(uint32_t));
    if (made)
        grid->capacity = capacity;
    return made;
}

bool stn_grid_open(stn_grid *grid, const stance_allocator *allocator, uint32_t count) {
    grid->allocator = allocator;
    grid->count = grid->shape_count = grid->class_count = 0;
    stn_map_clear(&grid->class_of_size);
    return count <= grid->capacity || grow_grid(grid, count);
}

void stn_grid_release(stn_grid *grid) {
    release_grid_volumes(grid);
    stn_release(grid->allocator, grid->shapes);
    stn_release(grid->allocator, grid->classes);
    stn_release(grid->allocator, grid->starts);
    stn_map_release(&grid->class_of_size, grid->allocator);
}

/* Each step is for four times the size of the one before, from a few millimetres up. */
static uint64_t size_step(float half) {
    uint32_t bits;
    memcpy(&bits, &half, sizeof bits);
    int step = ((int)(bits >> 23 & 0xff) - 117) / 2;
    step = step > 0 ? step : 0;
    return (uint64_t)(step < GRID_SIZE_STEPS ? step : GRID_SIZE_STEPS - 1);
}

static bool find_size_class(stn_grid *grid, stn_grid_shape *shape) {
    uint64_t key = shape->passive;
    for (size_t axis = 0; axis < 3; axis++)
        key = key * GRID_SIZE_STEPS + size_step(shape->half[axis]);
    uint64_t number = stn_map_get(&grid->class_of_size, key);
    if (!number) {
        if (!stn_map_reserve(&grid->class_of_size, grid->allocator, 1) ||
            !stn_reserve(grid->allocator, &grid->classes, &grid->class_capacity,
                         (size_t)grid->class_count + 1, sizeof *grid->classes))
            return false;
        grid->classes[grid->class_count++] = (stn_size_class){.passive = shape->passive};
        number = grid->class_count;
        stn_map_put(&grid->class_of_size, key, number);
    }
    shape->size_class = (uint16_t)(number - 1);
    return true;
}

static bool grid_shapes_are_equal(const stn_grid_shape *a, const stn_grid_shape *b) {
    return a->half[0] == b->half[0] && a->half[1] == b->half[1] && a->half[2] == b->half[2] &&
           a->is_sphere == b->is_sphere && a->passive == b->passive;
}

bool stn_grid_use_shape(stn_grid *grid, stn_grid_shape shape) {
    if (grid->shape_count > 0 &&
        grid_shapes_are_equal(&shape, &grid->shapes[grid->shape_count - 1]))
        return true;
    if (!stn_reserve(grid->allocator, &grid->shapes, &grid->shape_capacity,
                     (size_t)grid->shape_count + 1, sizeof shape) ||
        !find_size_class(grid, &shape))
        return false;
    float *reach = grid->classes[shape.size_class].reach;
    for (size_t axis = 0; axis < 3; axis++)
        reach[axis] = shape.half[axis] > reach[axis] ? shape.half[axis] : reach[axis];
    grid->shapes[grid->shape_count++] = shape;
    return true;
}

static void count_class_members(stn_grid *grid) {
    if (grid->class_count == 1) {
        grid->classes[0].count = grid->count;
        return;
    }
    for (uint32_t i = 0; i < grid->count; i++)
        grid->classes[grid->shapes[grid->volumes[i].shape].size_class].count++;
}

static void lay_out_class(stn_size_class *sizes) {
    /* The margin is for rounding. The pitches are the R2 sequence's, which spreads rows evenly. */
    const double margin = 1.01, narrowest = 1e-3, row_pitch = 0.7548776662,
                 layer_pitch = 0.5698402910;
    for (size_t axis = 0; axis < 3; axis++) {
        double span = 2 * margin * sizes->reach[axis] + narrowest;
        sizes->span[axis] = (float)(span < FLT_MAX ? span : FLT_MAX);
        sizes->scale[axis] = 1 / (axis == 1 ? GRID_CELL_TALLNESS * span : span);
    }
    uint32_t size = GRID_FEWEST_BUCKETS;
    while (size < 2 * sizes->count)
        size *= 2;
    sizes->mask = size - 1;
    sizes->pitch_z = (uint32_t)(size * row_pitch) | 1;
    sizes->pitch_y = (uint32_t)(size * layer_pitch) | 1;
}

/* Gives the number of buckets. */
static uint32_t lay_out_classes(stn_grid *grid) {
    uint32_t buckets = 0, volumes = 0;
    count_class_members(grid);
    for (uint32_t i = 0; i < grid->class_count; i++) {
        stn_size_class *sizes = &grid->classes[i];
        lay_out_class(sizes);
        sizes->first = volumes;
        sizes->first_bucket = buckets;
        volumes += sizes->count;
        buckets += sizes->mask + 1;
    }
    return buckets;
}

/* For the volumes from `first` on that share a shape. Gives the first that has another. */
static uint32_t find_homes(stn_grid *grid, uint32_t first) {
    const stn_volume *volumes = grid->volumes;
    uint32_t shape = volumes[first].shape, count = grid->count, i = first;
    uint32_t *homes = grid->homes;
    const stn_size_class sizes = grid->classes[grid->shapes[shape].size_class];
    float height = NAN; /* on flat ground, every volume is in the layer of the one before */
    uint32_t layer = 0, flag = 0;
    for (; i < count && volumes[i].shape == shape; i++) {
        const float *at = volumes[i].centre;
        if (at[1] != height) {
            height = at[1];
            layer = stn_grid_cell(&sizes, 1, height);
            bool reaches_up = stn_grid_cell(&sizes, 1, (double)height + sizes.span[1]) != layer;
            flag = reaches_up ? STN_GRID_REACHES_UP : 0;
        }
        uint32_t home =
            sizes.first_bucket + stn_grid_bucket(&sizes, stn_grid_cell(&sizes, 0, at[0]), layer,
                                                 stn_grid_cell(&sizes, 2, at[2]));
        homes[i] = home | flag;
    }
    return i;
}

bool stn_grid_close(stn_grid *grid) {
    uint32_t buckets = lay_out_classes(grid);
    if (!stn_reserve(grid->allocator, &grid->starts, &grid->start_capacity, (size_t)buckets + 1,
                     sizeof *grid->starts))
        return false;
    uint32_t *starts = grid->starts;
    memset(starts, 0, ((size_t)buckets + 1) * sizeof *starts);
    for (uint32_t i = 0; i < grid->count;)
        i = find_homes(grid, i);
    /* Apart from the loop above, whose loads would wait to learn where these stores go. */
    for (uint32_t i = 0, count = grid->count; i < count; i++)
        starts[grid->homes[i] & ~STN_GRID_REACHES_UP]++;
    STN_UNROLL
    for (uint32_t bucket = 0, total = 0; bucket <= buckets; bucket++) {
        total += starts[bucket];
        starts[bucket] = total;
    }
    /* Only one array is written at random, which is what costs most. */
    for (uint32_t i = grid->count; i-- > 0;)
        grid->sorted.given[--starts[grid->homes[i] & ~STN_GRID_REACHES_UP]] = i;
    for (uint32_t at = 0, count = grid->count; at < count; at++) {
        uint32_t i = grid->sorted.given[at];
        grid->sorted.x[at] = grid->volumes[i].centre[0];
        grid->sorted.z[at] = grid->volumes[i].centre[2];
        grid->sorted.homes[at] = grid->homes[i];
    }
    return true;
}
