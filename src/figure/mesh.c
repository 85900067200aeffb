/* The figure's body: tubes of eight-sided rings, given for the left side and mirrored. */
#include "anim/rig/mesh.h"
#include "base/error.h"
#include "figure/skeleton.h"

#include <string.h>

enum { FIGURE_RING_CORNERS = 8 };

typedef enum {
    PAINT_SKIN,
    PAINT_SHIRT,
    PAINT_TROUSERS,
    PAINT_LEATHER,
    PAINT_HAIR,
    PAINT_EYE,
    PAINT_COUNT
} figure_paint;

/* Millimetres. An upright tube's rings are level and rise; a foot's are upright and go forward. */
typedef struct {
    short x, y, z, half_width, half_depth;
    unsigned char joint;
    unsigned char parent_share; /* per cent */
    unsigned char paint;        /* of the band that leads up to this ring */
} figure_ring;

typedef struct {
    const figure_ring *rings;
    int ring_count;
    bool mirrored, lying;
} figure_tube;

/* clang-format off */
static const figure_ring figure_trunk[] = {
    {0, 850, 0, 70, 60, FIGURE_HIPS, 0, PAINT_TROUSERS},
    {0, 925, -4, 166, 102, FIGURE_HIPS, 0, PAINT_TROUSERS},
    {0, 1005, -2, 160, 106, FIGURE_HIPS, 0, PAINT_TROUSERS},
    {0, 1045, 0, 155, 104, FIGURE_SPINE, 80, PAINT_LEATHER},
    {0, 1130, 2, 150, 100, FIGURE_SPINE, 15, PAINT_SHIRT},
    {0, 1250, 6, 170, 114, FIGURE_CHEST, 50, PAINT_SHIRT},
    {0, 1370, 8, 194, 122, FIGURE_CHEST, 0, PAINT_SHIRT},
    {0, 1455, -2, 196, 92, FIGURE_CHEST, 0, PAINT_SHIRT},
    {0, 1505, -6, 66, 60, FIGURE_NECK, 70, PAINT_SHIRT},
    {0, 1520, -4, 50, 50, FIGURE_NECK, 20, PAINT_SKIN},
    {0, 1590, 0, 48, 50, FIGURE_HEAD, 30, PAINT_SKIN}};

static const figure_ring figure_skull[] = {
    {0, 1548, 38, 42, 50, FIGURE_HEAD, 0, PAINT_SKIN},
    {0, 1595, 18, 76, 84, FIGURE_HEAD, 0, PAINT_SKIN},
    {0, 1665, 8, 88, 98, FIGURE_HEAD, 0, PAINT_SKIN},
    {0, 1745, 6, 87, 97, FIGURE_HEAD, 0, PAINT_SKIN}};

static const figure_ring figure_hair[] = {
    {0, 1605, -42, 62, 42, FIGURE_HEAD, 0, PAINT_HAIR},
    {0, 1670, -38, 93, 66, FIGURE_HEAD, 0, PAINT_HAIR},
    {0, 1722, -14, 97, 94, FIGURE_HEAD, 0, PAINT_HAIR},
    {0, 1734, 6, 97, 112, FIGURE_HEAD, 0, PAINT_HAIR},
    {0, 1775, 8, 86, 104, FIGURE_HEAD, 0, PAINT_HAIR},
    {0, 1800, 4, 50, 66, FIGURE_HEAD, 0, PAINT_HAIR}};

static const figure_ring figure_nose[] = {
    {0, 1634, 106, 16, 20, FIGURE_HEAD, 0, PAINT_SKIN},
    {0, 1684, 100, 8, 8, FIGURE_HEAD, 0, PAINT_SKIN}};

static const figure_ring figure_eye[] = {
    {34, 1682, 95, 11, 13, FIGURE_HEAD, 0, PAINT_EYE},
    {34, 1682, 106, 10, 12, FIGURE_HEAD, 0, PAINT_EYE}};

static const figure_ring figure_whole_arm[] = {
    {238, 775, 6, 26, 36, FIGURE_HAND, 0, PAINT_SKIN},
    {242, 805, 6, 40, 52, FIGURE_HAND, 0, PAINT_SKIN},
    {242, 860, 4, 37, 49, FIGURE_HAND, 0, PAINT_SKIN},
    {240, 895, 0, 28, 31, FIGURE_HAND, 50, PAINT_SKIN},
    {237, 1070, 0, 44, 47, FIGURE_FOREARM, 0, PAINT_SKIN},
    {235, 1140, 0, 42, 48, FIGURE_FOREARM, 50, PAINT_SKIN},
    {230, 1225, 0, 47, 52, FIGURE_UPPER_ARM, 0, PAINT_SKIN},
    {230, 1225, 0, 55, 60, FIGURE_UPPER_ARM, 0, PAINT_SHIRT},
    {216, 1385, 0, 61, 67, FIGURE_UPPER_ARM, 0, PAINT_SHIRT},
    {204, 1440, 0, 52, 60, FIGURE_UPPER_ARM, 15, PAINT_SHIRT},
    {184, 1460, 0, 28, 42, FIGURE_UPPER_ARM, 40, PAINT_SHIRT}};

static const figure_ring figure_whole_leg[] = {
    {95, 70, -6, 42, 50, FIGURE_FOOT, 0, PAINT_LEATHER},
    {95, 130, -4, 43, 48, FIGURE_SHIN, 0, PAINT_LEATHER},
    {95, 215, -4, 52, 56, FIGURE_SHIN, 0, PAINT_LEATHER},
    {95, 215, -4, 46, 50, FIGURE_SHIN, 0, PAINT_LEATHER},
    {95, 400, -8, 60, 66, FIGURE_SHIN, 0, PAINT_TROUSERS},
    {95, 510, 4, 59, 66, FIGURE_SHIN, 50, PAINT_TROUSERS},
    {95, 600, 3, 68, 73, FIGURE_THIGH, 0, PAINT_TROUSERS},
    {92, 830, 0, 84, 94, FIGURE_THIGH, 0, PAINT_TROUSERS},
    {84, 950, -2, 82, 96, FIGURE_THIGH, 55, PAINT_TROUSERS}};

static const figure_ring figure_boot[] = {
    {95, 42, -70, 36, 42, FIGURE_FOOT, 0, PAINT_LEATHER},
    {95, 54, -40, 47, 54, FIGURE_FOOT, 0, PAINT_LEATHER},
    {95, 54, 40, 49, 54, FIGURE_FOOT, 0, PAINT_LEATHER},
    {95, 33, 120, 54, 33, FIGURE_TOES, 50, PAINT_LEATHER},
    {95, 27, 175, 48, 27, FIGURE_TOES, 0, PAINT_LEATHER},
    {95, 20, 200, 30, 18, FIGURE_TOES, 0, PAINT_LEATHER}};

#define FIGURE_RINGS(list) .rings = (list), .ring_count = (int)STN_COUNT(list)

static const figure_tube figure_tubes[] = {
    {FIGURE_RINGS(figure_trunk)},
    {FIGURE_RINGS(figure_skull)},
    {FIGURE_RINGS(figure_hair)},
    {FIGURE_RINGS(figure_nose)},
    {FIGURE_RINGS(figure_eye), .mirrored = true, .lying = true},
    {FIGURE_RINGS(figure_whole_arm), .mirrored = true},
    {FIGURE_RINGS(figure_whole_leg), .mirrored = true},
    {FIGURE_RINGS(figure_boot), .mirrored = true, .lying = true}};
/* clang-format on */

/* With no arrays it only counts. */
typedef struct {
    float paints[PAINT_COUNT][4];
    int vertex_count, index_count;
    stance_vec3 *positions;
    float *colors, *weights;
    uint16_t *joints;
    uint32_t *indices;
} figure_builder;

static void add_figure_vertex(figure_builder *builder, const figure_tube *tube, int side,
                              const figure_ring *ring, int corner, int paint) {
    static const float outline[FIGURE_RING_CORNERS] = {1, 1, 0.5F, -0.5F, -1, -1, -0.5F, 0.5F};
    size_t at = (size_t)builder->vertex_count++;
    if (!builder->positions)
        return;
    float across = outline[(corner + 6) % FIGURE_RING_CORNERS] * (float)ring->half_width;
    float deep = outline[corner % FIGURE_RING_CORNERS] * (float)ring->half_depth;
    builder->positions[at] = (stance_vec3){((float)(side ? -ring->x : ring->x) + across) / 1000,
                                           ((float)ring->y - (tube->lying ? deep : 0)) / 1000,
                                           ((float)ring->z + (tube->lying ? 0 : deep)) / 1000};
    int joint = ring->joint + (ring->joint >= FIGURE_UPPER_ARM ? side * FIGURE_SIDE : 0);
    builder->joints[4 * at] = (uint16_t)joint;
    builder->joints[4 * at + 1] = (uint16_t)stn_figure_joint_parent(joint);
    builder->weights[4 * at + 1] = (float)ring->parent_share / 100;
    builder->weights[4 * at] = 1 - builder->weights[4 * at + 1];
    memcpy(builder->colors + 4 * at, builder->paints[paint], sizeof builder->paints[paint]);
}

/* Joins the last `corners` vertices into one flat face. */
static void close_figure_face(figure_builder *builder, int corners) {
    uint32_t first = (uint32_t)(builder->vertex_count - corners);
    for (uint32_t i = 1; i + 1 < (uint32_t)corners; i++, builder->index_count += 3)
        if (builder->indices)
            memcpy(builder->indices + builder->index_count,
                   (uint32_t[]){first, first + i, first + i + 1}, 3 * sizeof first);
}

static void add_figure_tube(figure_builder *builder, const figure_tube *tube, int side) {
    const figure_ring *last = &tube->rings[tube->ring_count - 1];
    for (int corner = FIGURE_RING_CORNERS; corner > 0; corner--)
        add_figure_vertex(builder, tube, side, tube->rings, corner, tube->rings->paint);
    close_figure_face(builder, FIGURE_RING_CORNERS);
    for (const figure_ring *ring = tube->rings + 1; ring <= last; ring++) {
        for (int corner = 0; corner < FIGURE_RING_CORNERS; corner++) {
            add_figure_vertex(builder, tube, side, ring - 1, corner, ring->paint);
            add_figure_vertex(builder, tube, side, ring - 1, corner + 1, ring->paint);
            add_figure_vertex(builder, tube, side, ring, corner + 1, ring->paint);
            add_figure_vertex(builder, tube, side, ring, corner, ring->paint);
            close_figure_face(builder, 4);
        }
    }
    for (int corner = 0; corner < FIGURE_RING_CORNERS; corner++)
        add_figure_vertex(builder, tube, side, last, corner, last->paint);
    close_figure_face(builder, FIGURE_RING_CORNERS);
}

static void add_figure_tubes(figure_builder *builder) {
    builder->vertex_count = builder->index_count = 0;
    for (size_t i = 0; i < STN_COUNT(figure_tubes); i++)
        for (int side = 0; side <= figure_tubes[i].mirrored; side++)
            add_figure_tube(builder, &figure_tubes[i], side);
}

static bool build_figure_mesh(stn_mesh_store *store, const float *shirt) {
    figure_builder builder = {.paints = {[PAINT_SKIN] = {0.72F, 0.43F, 0.28F, 1},
                                         [PAINT_SHIRT] = {0.05F, 0.25F, 0.7F, 1},
                                         [PAINT_TROUSERS] = {0.09F, 0.1F, 0.14F, 1},
                                         [PAINT_LEATHER] = {0.16F, 0.07F, 0.03F, 1},
                                         [PAINT_HAIR] = {0.07F, 0.03F, 0.015F, 1},
                                         [PAINT_EYE] = {0.01F, 0.01F, 0.015F, 1}}};
    if (shirt[0] != 0 || shirt[1] != 0 || shirt[2] != 0)
        memcpy(builder.paints[PAINT_SHIRT], shirt, 3 * sizeof *shirt);
    add_figure_tubes(&builder);
    size_t count = (size_t)builder.vertex_count;
    stance_mesh *mesh = stn_mesh_store_allocate(store, 1, sizeof *mesh);
    stance_vec3 *normals = stn_mesh_store_allocate(store, count, sizeof *normals);
    builder.positions = stn_mesh_store_allocate(store, count, sizeof *builder.positions);
    builder.colors = stn_mesh_store_allocate(store, count, 4 * sizeof *builder.colors);
    builder.weights = stn_mesh_store_allocate(store, count, 4 * sizeof *builder.weights);
    builder.joints = stn_mesh_store_allocate(store, count, 4 * sizeof *builder.joints);
    builder.indices =
        stn_mesh_store_allocate(store, (size_t)builder.index_count, sizeof *builder.indices);
    if (!mesh || !normals || !builder.positions || !builder.colors || !builder.weights ||
        !builder.joints || !builder.indices)
        return false;
    add_figure_tubes(&builder);
    *mesh = (stance_mesh){.vertex_count = builder.vertex_count,
                          .positions = builder.positions,
                          .normals = normals,
                          .colors = builder.colors,
                          .joints = builder.joints,
                          .weights = builder.weights,
                          .index_count = builder.index_count,
                          .indices = builder.indices,
                          .color = {1, 1, 1, 1},
                          .image = -1};
    stn_mesh_find_normals(mesh, normals);
    store->set = (stance_mesh_set){.mesh_count = 1, .meshes = mesh};
    return true;
}

stance_mesh_set *stance_figure_create_meshes(const stance_figure_desc *desc) {
    stance_figure_desc chosen = desc ? *desc : (stance_figure_desc){0};
    stn_clear_error();
    stn_mesh_store *store = stn_mesh_store_create(&chosen.allocator);
    if (!store)
        return NULL;
    if (build_figure_mesh(store, chosen.shirt))
        return &store->set;
    stance_mesh_set_destroy(&store->set);
    return NULL;
}
