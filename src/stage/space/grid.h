/* Spheres and axis-aligned boxes, sorted into cells. Shapes of about one size along each axis are a
 * class, and each class has a grid of its own, with cells that just fit. So a long wall, a bullet
 * and a shape far from the rest do not spoil each other's cells. */
#ifndef STN_STAGE_SPACE_GRID_H
#define STN_STAGE_SPACE_GRID_H

#include "base/assert.h"
#include "base/map.h"

typedef struct {
    float half[3]; /* a sphere has its radius in all three */
    bool is_sphere, passive;
    uint16_t size_class; /* the grid's to fill in */
} stn_grid_shape;

typedef struct {
    float centre[3];
    uint32_t shape;
} stn_volume;

/* A volume is in the one cell that holds its centre. The endless rows of cells along x are wrapped
 * into a table of buckets, each row in one piece. */
typedef struct {
    uint32_t count, first; /* of its volumes, in sorted order */
    uint32_t first_bucket, mask;
    uint32_t pitch_y, pitch_z;
    float reach[3];  /* the largest half width */
    float span[3];   /* two of its volumes that are further apart than this cannot touch */
    double scale[3]; /* cells a metre */
    bool passive;
} stn_size_class;

/* A sorted array may be read this far past its last volume. */
enum { STN_GRID_LANES = 4 };
/* In a sorted home: the volume could touch one in the layer of cells above. */
#define STN_GRID_REACHES_UP 0x80000000U

/* Starts as all zero. */
typedef struct {
    const stance_allocator *allocator;
    stn_grid_shape *shapes;
    uint32_t shape_count, shape_capacity;
    stn_size_class *classes;
    uint32_t class_count, class_capacity;
    stn_map class_of_size;

    uint32_t count, capacity;
    stn_volume *volumes; /* as given, like the next two */
    int32_t *ids;
    uint32_t *homes; /* its bucket */
    struct {
        float *x, *z;
        uint32_t *homes, *given;
    } sorted;
    uint32_t *starts; /* each bucket's first volume in sorted order */
    uint32_t start_capacity;
} stn_grid;

/* Empties it, and makes room for `count` volumes. */
bool stn_grid_open(stn_grid *grid, const stance_allocator *allocator, uint32_t count);
void stn_grid_release(stn_grid *grid);
/* The volumes added from now on have this shape. */
bool stn_grid_use_shape(stn_grid *grid, stn_grid_shape shape);
/* Sorts the volumes into their cells. */
bool stn_grid_close(stn_grid *grid);

/* `id` is not negative. */
static inline void stn_grid_add(stn_grid *grid, int32_t id, float x, float y, float z) {
    STN_ASSERT(grid->count < grid->capacity && grid->shape_count > 0 && id >= 0);
    grid->ids[grid->count] = id;
    grid->volumes[grid->count++] = (stn_volume){{x, y, z}, grid->shape_count - 1};
}

/* Zero is in the middle of a cell, since that is where the ground is. */
static inline uint32_t stn_grid_cell(const stn_size_class *sizes, size_t axis, double at) {
    const double middle = 1073741824.5, last = 2147483647;
    double cell = at * sizes->scale[axis] + middle;
    cell = cell > 0 ? cell : 0;
    return (uint32_t)(int32_t)(cell < last ? cell : last);
}

/* Counted from the class's first. */
static inline uint32_t stn_grid_bucket(const stn_size_class *sizes, uint32_t x, uint32_t y,
                                       uint32_t z) {
    return (x + y * sizes->pitch_y + z * sizes->pitch_z) & sizes->mask;
}

#endif
