#include "stage/world/shapes.h"

#include "base/assert.h"
#include "stage/space/capsule.h"
#include "stage/world/body.h"
#include "stage/world/stride.h"

static stn_grid_shape grid_shape_of(const stance_shape *shape) {
    float radius = shape->radius;
    return (stn_grid_shape){.half = {radius + shape->size.x / 2, radius + shape->size.y / 2,
                                     radius + shape->size.z / 2},
                            .is_sphere = radius > 0,
                            .passive = shape->passive};
}

static bool add_still_volume(stn_grid *grid, stn_target_ref ref, const stance_shape *shape) {
    if (!stn_grid_use_shape(grid, grid_shape_of(shape)))
        return false;
    stance_vec3 offset = shape->offset;
    double at[3] = {stn_target_axis(ref, STN_AXIS_X), stn_target_axis(ref, STN_AXIS_Y) + offset.y,
                    stn_target_axis(ref, STN_AXIS_Z)};
    if (offset.x != 0 || offset.z != 0) {
        double yaw = stn_target_axis(ref, STN_AXIS_YAW), sine = stn_sin(yaw), cosine = stn_cos(yaw);
        at[0] += offset.x * cosine + offset.z * sine;
        at[2] += offset.z * cosine - offset.x * sine;
    }
    stn_grid_add(grid, stn_target_handle(ref), (float)stn_clamp_to_float(at[0]),
                 (float)stn_clamp_to_float(at[1]), (float)stn_clamp_to_float(at[2]));
    return true;
}

/* Of its centre. One that is not swept is taken to have been where it is all along. */
static stn_segment way_of_shape(stn_target_ref ref, const stance_shape *shape) {
    stn_stride stride = stn_target_stride(ref, stn_running_tick(ref.group->stage));
    stn_vector offset = {shape->offset.x, shape->offset.y, shape->offset.z};
    stn_footing first = stn_stride_at(&stride, shape->swept ? 0 : 1),
                last = stn_stride_at(&stride, 1);
    return (stn_segment){stn_footing_place(&first, offset), stn_footing_place(&last, offset)};
}

static bool add_swept_volume(stn_grid *grid, stn_target_ref ref, const stance_shape *shape) {
    const double float_error = 3e-7;
    stn_segment way = way_of_shape(ref, shape);
    const double from[] = {way.from.x, way.from.y, way.from.z},
                 to[] = {way.to.x, way.to.y, way.to.z};
    stn_grid_shape bounds = grid_shape_of(shape);
    float centre[3];
    bounds.is_sphere = false;
    for (size_t axis = 0; axis < 3; axis++) {
        centre[axis] = (float)stn_clamp_to_float((from[axis] + to[axis]) / 2);
        double half = bounds.half[axis] + fabs(to[axis] - from[axis]) / 2;
        bounds.half[axis] =
            (float)stn_clamp_to_float(half + float_error * (half + fabsf(centre[axis])));
    }
    if (!stn_grid_use_shape(grid, bounds))
        return false;
    stn_grid_add(grid, stn_target_handle(ref), centre[0], centre[1], centre[2]);
    return true;
}

/* The usual crowd: every target has the chart's shape, and turning does not move it. */
static void add_plain_volumes(stn_grid *grid, const stn_group *group, float lift) {
    const stn_transform *places = (const void *)group->parts.columns[STN_COLUMN_PLACE];
    for (uint32_t row = 0, end = group->store->count; row < end; row++) {
        stance_target target = stn_group_target(group, row);
        const double *at = places[row].at;
        if (target)
            stn_grid_add(grid, target, (float)at[0], (float)(at[1] + lift), (float)at[2]);
    }
}

static bool add_group_volumes(stn_grid *grid, stn_group *group, bool *any_swept) {
    /* So little cannot take a position out of a float's range. */
    const float most_plain_lift = 1e30F;
    const stance_shape *usual = &stn_group_defaults(group)->shape;
    if (!group->parts.columns[STN_COLUMN_BODY] && group->parts.columns[STN_COLUMN_PLACE] &&
        !usual->swept && usual->offset.x == 0 && usual->offset.z == 0 &&
        fabsf(usual->offset.y) < most_plain_lift) {
        if (!stn_grid_use_shape(grid, grid_shape_of(usual)))
            return false;
        add_plain_volumes(grid, group, usual->offset.y);
        return true;
    }
    for (stn_target_ref ref = {group, 0}; ref.row < group->store->count; ref.row++) {
        stance_shape shape = stn_target_shape(ref);
        if (!stn_group_target(group, ref.row) || !stn_shape_is_set(&shape))
            continue;
        *any_swept |= shape.swept;
        if (!(shape.swept ? add_swept_volume : add_still_volume)(grid, ref, &shape))
            return false;
    }
    return true;
}

/* A swept shape's volume was a box around all of its way, which a pair may yet have missed. Once
 * they touch, only where they are counts, so that they part on time. */
static bool shapes_did_meet(const stance_stage *stage, stn_contact pair) {
    stn_target_ref refs[] = {stn_stage_lookup(stage, pair.low), stn_stage_lookup(stage, pair.high)};
    STN_ASSERT(refs[0].group && refs[1].group);
    stance_shape a = stn_target_shape(refs[0]), b = stn_target_shape(refs[1]);
    if (!a.swept && !b.swept)
        return true;
    stn_segment one = way_of_shape(refs[0], &a), other = way_of_shape(refs[1], &b);
    stn_segment relative = {stn_vector_minus(one.from, other.from),
                            stn_vector_minus(one.to, other.to)};
    if (stn_contacts_find(&stage->world.overlaps, pair))
        relative.from = relative.to;
    stn_vector half = {((double)a.size.x + b.size.x) / 2, ((double)a.size.y + b.size.y) / 2,
                       ((double)a.size.z + b.size.z) / 2};
    stn_segment gap = stn_segment_box_gap(&relative, (stn_vector){0}, half);
    /* The search for the nearest point stops a hair short of a flat box. */
    double slack = 1e-11 * stn_vector_length(stn_vector_minus(relative.to, relative.from));
    return stn_vector_length(stn_vector_minus(gap.to, gap.from)) <=
           (double)a.radius + b.radius + slack;
}

static void drop_swept_misses(const stance_stage *stage, stn_pairs *pairs) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < pairs->count; i++)
        if (shapes_did_meet(stage, stn_contact_of_key(pairs->items[i])))
            pairs->items[kept++] = pairs->items[i];
    pairs->count = kept;
}

stance_result stn_stage_search_shapes(stance_stage *stage, uint32_t count) {
    stn_overlaps *search = &stage->overlap_search;
    bool made = stn_grid_open(&search->grid, stn_stage_allocator(stage), count), any_swept = false;
    for (uint32_t rank = 0; made && rank < stage->world.order_count; rank++)
        if (stn_group_may_have_shapes(stn_stage_group_at(stage, rank)))
            made = add_group_volumes(&search->grid, stn_stage_group_at(stage, rank), &any_swept);
    if (!made)
        return stn_out_of_memory();
    stance_result result = stn_overlaps_find(search, STANCE_MAX_CONTACTS, &stage->desc.tasks);
    if (result.status == STANCE_TOO_LARGE)
        stn_set_error("%s, so the contacts stay as they were", stance_last_error());
    if (result.ok && any_swept)
        drop_swept_misses(stage, &search->pairs);
    return result;
}
