#include "stage/sight/answers.h"

#include "base/maths.h"
#include "stage/world/place.h"

static double seen_axis(const stn_view *view, stn_target_ref ref, uint32_t axis) {
    if (!stn_seen_row(view, ref))
        return stn_target_axis(ref, axis);
    return view->places ? view->places[ref.row][axis] : 0;
}

static double seen_field(const stn_view *view, stn_target_ref ref, uint32_t field) {
    const stance_chart *chart = ref.group->chart;
    if (field >= STN_FIRST_CONSTANT_FIELD)
        return chart->symbols[field - STN_FIRST_CONSTANT_FIELD].number;
    if (field >= STN_FIRST_AXIS_FIELD)
        return seen_axis(view, ref, field - STN_FIRST_AXIS_FIELD);
    if (!stn_seen_row(view, ref) || !view->column_of[field])
        return stn_store_get(ref.group->store, ref.row, field);
    stn_value value = view->values[(size_t)(view->column_of[field] - 1) * view->count + ref.row];
    return stn_value_number(chart->variables[field - 1].integer, value);
}

/* A heading of 0 faces +Z, and a positive one turns toward +X. */
static double seen_angle(stn_target_ref ref, const stn_view *view, stn_target_ref other) {
    double x = seen_axis(view, other, STN_AXIS_X) - stn_target_axis(ref, STN_AXIS_X);
    double z = seen_axis(view, other, STN_AXIS_Z) - stn_target_axis(ref, STN_AXIS_Z);
    if (x == 0 && z == 0)
        return 0;
    return stn_wrap_heading(stn_atan2(x, z) - stn_target_axis(ref, STN_AXIS_YAW));
}

static double see_in_other(stn_target_ref ref, const stn_node *node, uint32_t subject,
                           double target) {
    const stance_stage *stage = ref.group->stage;
    stn_target_ref other = stn_stage_lookup(stage, stn_target_from_number(target));
    if (!other.group || other.group->index >= stage->sight->view_count)
        return 0;
    static const stn_view unseen;
    const stn_view *view = &stage->sight->views[other.group->index];
    uint32_t meaning = view->meaning[subject];
    if (!stage->ticking)
        view = &unseen;
    if (meaning == 0)
        return 0;
    if (node->op == STN_OP_FIELD)
        return seen_field(view, other, meaning);
    if (node->op == STN_OP_ANGLE)
        return seen_angle(ref, view, other);
    const stn_row *row = stn_seen_row(view, other);
    return stn_row_is_active(row ? row : stn_store_row(other.group->store, other.row),
                             other.group->chart->states[meaning]);
}

static void fill_tag_index(const stance_stage *stage, uint32_t number) {
    static const double origin[3];
    stn_subject *subject = &stage->sight->subjects[number];
    /* It has its room already, so this only empties it. */
    (void)stn_point_index_open(&subject->index, stn_stage_allocator(stage), 0);
    for (uint32_t i = 0; i < stage->sight->view_count; i++) {
        const stn_view *view = &stage->sight->views[i];
        size_t row_size = stage->groups[i]->store->row_size;
        const stn_view seen_group = *view;
        stn_point_index index = subject->index; /* copies, which can stay in registers */
        for (uint32_t row = 0, end = view->meaning[number] || view->tags ? view->count : 0;
             row < end; row++) {
            const stn_row *seen = (const void *)(seen_group.rows + row * row_size);
            if (!(seen->flags & STN_ROW_FREE) &&
                (!seen_group.tags || stn_view_has_tag(stage, view, number, row)))
                stn_point_index_add(&index, seen->id,
                                    seen_group.places ? seen_group.places[row] : origin);
        }
        subject->index.count = index.count;
    }
    subject->is_filled = true;
}

static double distance_from_query(const stn_point_query *query, const double *at) {
    double x = at[0] - query->from[0], y = at[1] - query->from[1], z = at[2] - query->from[2];
    return sqrt(x * x + y * y + z * z);
}

/* Whether the asker is itself among the points that a count finds. */
static bool counts_itself(stn_target_ref ref, uint32_t subject, const stn_point_query *query) {
    static const double origin[3];
    const stn_view *view = &ref.group->stage->sight->views[ref.group->index];
    return stn_seen_row(view, ref) && stn_view_has_tag(ref.group->stage, view, subject, ref.row) &&
           distance_from_query(query, view->places ? view->places[ref.row] : origin) <=
               query->radius;
}

static double see_tag(stn_target_ref ref, uint32_t number, bool counts, double radius) {
    stn_subject *subject = &ref.group->stage->sight->subjects[number];
    if (!(radius >= 0))
        return 0;
    if (!subject->is_filled)
        fill_tag_index(ref.group->stage, number);
    stn_point_query query = {.radius = radius, .except = stn_target_handle(ref)};
    for (uint32_t axis = 0; axis < 3; axis++)
        query.from[axis] = stn_target_axis(ref, axis);
    if (counts && radius == INFINITY)
        return subject->index.count - counts_itself(ref, number, &query);
    if (!counts)
        return stn_point_index_nearest(&subject->index, &query);
    query.except = 0;
    return stn_point_index_count(&subject->index, &query) - counts_itself(ref, number, &query);
}

/* A look that was added during this tick sees nothing until the next. */
static bool has_subject(const stn_group *group, uint32_t look) {
    const stn_sight *sight = group->stage->sight;
    return sight && group->index < sight->view_count &&
           look <= sight->views[group->index].look_count;
}

double stn_target_sees(stn_target_ref ref, const stn_node *node, const double *operands,
                       size_t count) {
    stance_stage *stage = ref.group->stage;
    bool is_plain =
        node->op == STN_OP_FIELD || node->op == STN_OP_OTHER_IN || node->op == STN_OP_ANGLE;
    if (!stage->ticking &&
        (!has_subject(ref.group, node->id) || stage->sight->view_count != stage->group_count ||
         (!is_plain && !stage->sight_is_fresh)))
        stn_stage_look(stage);
    if (!has_subject(ref.group, node->id))
        return 0;
    uint32_t subject = stage->sight->views[ref.group->index].subject_of[node->id - 1];
    if (is_plain)
        return see_in_other(ref, node, subject, operands[0]);
    if (node->op == STN_OP_TOUCHING)
        return (double)stn_map_get(&stage->sight->subjects[subject].touching,
                                   (uint64_t)stn_target_handle(ref));
    return see_tag(ref, subject, node->op == STN_OP_COUNT, count > 0 ? operands[0] : INFINITY);
}
