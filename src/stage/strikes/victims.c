#include "stage/strikes/victims.h"

#include "stage/strikes/reach.h"

/* In the grid, a victim's id is its index, and a sweep's is this more. */
enum { FIRST_SWEEP_ID = 1 << 30 };

static float grid_number(double value) {
    return (float)stn_lesser(stn_greater(value, -FLT_MAX), FLT_MAX);
}

/* A shape that is somewhat too large serves for a run of volumes, which keeps the shapes few. */
STN_INLINE bool add_bounding_volume(stn_grid *grid, int32_t id, stn_vector centre, double half) {
    const double spare = 1.125, most_waste = 1.5, float_error = 2e-7;
    bool is_victim = id < FIRST_SWEEP_ID;
    const stn_grid_shape *last = grid->shape_count ? &grid->shapes[grid->shape_count - 1] : NULL;
    half += float_error * (fabs(centre.x) + fabs(centre.y) + fabs(centre.z));
    if (!last || last->passive != is_victim || half > last->half[0] ||
        half * most_waste < last->half[0]) {
        float size = grid_number(half * spare);
        if (!stn_grid_use_shape(
                grid,
                (stn_grid_shape){{size, size, size}, .is_sphere = true, .passive = is_victim}))
            return false;
    }
    stn_grid_add(grid, id, grid_number(centre.x), grid_number(centre.y), grid_number(centre.z));
    return true;
}

/* Widens it to hold the shape too. */
static stn_reach reach_with_shape(stn_reach reach, const stance_shape *shape) {
    stance_vec3 offset = shape->offset, size = shape->size;
    if (!stn_shape_is_set(shape))
        return reach;
    if (reach.radius == 0)
        reach.height = offset.y;
    double radius =
        stn_vector_length((stn_vector){offset.x, (double)offset.y - reach.height, offset.z}) +
        stn_vector_length((stn_vector){size.x, size.y, size.z}) / 2 + shape->radius;
    reach.radius = fmaxf(reach.radius, grid_number(radius));
    return reach;
}

static bool add_victims_of_group(stn_strike_work *work, stn_group *group) {
    const stn_chart_boxes *boxes = &stn_cues_of(group->chart)->boxes;
    bool has_hurtboxes = boxes->hurtbox_count > 0;
    bool uses_shape = !boxes->hides_shape && stn_group_may_have_shapes(group);
    if (!has_hurtboxes && !uses_shape)
        return true;
    if (has_hurtboxes && !stn_group_measure_reach(group))
        return false;
    uint64_t tick = stn_running_tick(work->stage);
    stn_reach plain = has_hurtboxes ? stn_chart_plain_reach(group->chart) : (stn_reach){0};
    for (stn_target_ref ref = {group, 0}; ref.row < group->store->count; ref.row++) {
        stn_fetch_player_ahead(ref);
        if (!stn_group_target(group, ref.row))
            continue;
        stn_reach reach = has_hurtboxes && stn_target_player(ref) ? stn_target_reach(ref) : plain;
        if (uses_shape) {
            stance_shape shape = stn_target_shape(ref);
            reach = reach_with_shape(reach, &shape);
        }
        if (reach.radius == 0)
            continue;
        stn_segment way = stn_target_way(ref, tick);
        stn_vector step = stn_vector_minus(way.to, way.from),
                   centre = stn_vector_plus(way.from, step, 0.5);
        centre.y += reach.height;
        if (!add_bounding_volume(&work->search.grid, (int32_t)work->victim_count, centre,
                                 reach.radius + stn_vector_length(step) / 2))
            return false;
        work->victims[work->victim_count++] = ref;
    }
    return true;
}

static bool fill_strike_grid(stn_strike_work *work) {
    const stance_stage *stage = work->stage;
    uint32_t targets = stage->world.handles.count;
    work->victim_count = 0;
    bool made = stn_grid_open(&work->search.grid, stn_stage_allocator(stage),
                              targets + work->sweep_count) &&
                stn_reserve(stn_stage_allocator(stage), &work->victims, &work->victim_capacity,
                            targets, sizeof *work->victims);
    for (uint32_t rank = 0; made && rank < stage->world.order_count; rank++)
        made = add_victims_of_group(work, stn_stage_group_at(stage, rank));
    for (uint32_t i = 0; made && i < work->sweep_count; i++) {
        const stn_sweep *sweep = &work->sweeps[i];
        stn_vector across = stn_vector_minus(sweep->bounds.most, sweep->bounds.least);
        made = add_bounding_volume(&work->search.grid, FIRST_SWEEP_ID + (int32_t)i,
                                   stn_vector_plus(sweep->bounds.least, across, 0.5),
                                   stn_vector_length(across) / 2 +
                                       sweep->box->plan.numbers[STN_BOX_RADIUS]);
    }
    return made;
}

/* The last answer to whether a list of tags has a tag, since crowds ask the same again and again.
 */
typedef struct {
    const char *against, *tag;
    const stn_group *group;
    bool is_among;
} tag_answer;

static bool sweep_may_strike(const stn_sweep *sweep, stn_target_ref victim, tag_answer *last) {
    const char *against = sweep->box->more_names[STN_BOX_AGAINST];
    if (victim.group == sweep->attacker.group && victim.row == sweep->attacker.row)
        return false;
    if (against) {
        const char *tag = stn_target_tag(victim);
        if (against != last->against || tag != last->tag || victim.group != last->group) {
            bool ignore_case = sweep->attacker.group->chart->ignore_case;
            const char *chart = stance_chart_name(victim.group->chart);
            *last = (tag_answer){against, tag, victim.group,
                                 stn_box_is_against(against, tag, ignore_case) ||
                                     (*chart && stn_box_is_against(against, chart, ignore_case))};
        }
        if (!last->is_among)
            return false;
    }
    if (!sweep->span.was_open || sweep->blow.kind == STN_ONCE_A_MEETING)
        return true;
    stn_struck struck = sweep->blow;
    struck.victim = stn_target_handle(victim);
    return !stn_struck_find(&victim.group->stage->world.struck, struck);
}

stance_result stn_find_victims(stn_strike_work *work) {
    if (!fill_strike_grid(work))
        return stn_out_of_memory();
    work->search.skips_active_pairs = true;
    stance_result result =
        stn_overlaps_find(&work->search, STANCE_MAX_CONTACTS, &work->stage->desc.tasks);
    if (result.status == STANCE_TOO_LARGE)
        stn_set_error("more than %d pairs of a hitbox and a target are near each other, so no blow "
                      "lands on this tick",
                      STANCE_MAX_CONTACTS);
    STN_TRY(result);
    stn_pairs *pairs = &work->search.pairs;
    tag_answer answers[4] = {0};
    uint32_t kept = 0;
    for (uint32_t i = 0; i < pairs->count; i++) {
        uint64_t pair = pairs->items[i] - FIRST_SWEEP_ID;
        const stn_sweep *sweep = &work->sweeps[(uint32_t)pair];
        if (sweep_may_strike(sweep, work->victims[pair >> 32],
                             &answers[sweep->attacker.group->index % STN_COUNT(answers)]))
            pairs->items[kept++] = pair;
    }
    pairs->count = kept;
    return stn_ok();
}
