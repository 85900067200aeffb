#include "stage/strikes/victims.h"

#include "stage/cues/defaults.h"
#include "stage/strikes/reach.h"
#include "stage/strikes/sweep_cells.h"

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

/* What can be struck of a group's targets. */
typedef struct {
    bool has_hurtboxes, uses_shape;
    stn_reach plain;
    float longest_reach; /* of those with an animator */
    double longest_step; /* of one that uses the cells */
    int64_t tries;       /* of sweeps in the cells that are left */
} group_bodies;

/* Its radius is 0 if it cannot be struck. */
STN_INLINE stn_victim bound_victim(stn_target_ref ref, const group_bodies *bodies,
                                   stn_segment way) {
    const stn_reach *posed = bodies->has_hurtboxes ? stn_target_reach(ref) : NULL;
    stn_reach reach = posed ? *posed : bodies->plain;
    if (bodies->uses_shape) {
        stance_shape shape = stn_target_shape(ref);
        reach = reach_with_shape(reach, &shape);
    }
    stn_vector step = stn_vector_minus(way.to, way.from);
    stn_victim victim = {ref, stn_vector_plus(way.from, step, 0.5), 0};
    victim.centre.y += reach.height;
    /* The little more is for rounding, since touching counts. */
    if (reach.radius > 0)
        victim.radius = (reach.radius + stn_vector_length(step) / 2) * (1 + 1e-5);
    return victim;
}

/* Both searches end with this test, so it does not matter which of them finds a pair. */
STN_INLINE bool sweep_reaches(const stn_sweep *sweep, const stn_victim *victim) {
    return stn_bounds_are_within(&sweep->bounds, &(stn_bounds){victim->centre, victim->centre},
                                 victim->radius + sweep->box->plan.numbers[STN_BOX_RADIUS]);
}

/* The last answer to whether a list of tags has a tag, since crowds ask the same again and again.
 */
typedef struct {
    const char *against, *tag;
    const stn_group *group;
    bool is_among;
} tag_answer;

/* The name of a victim's chart is a tag too, whichever one it has been given. */
static bool sweep_is_against(const stn_sweep *sweep, const stn_group *group, const char *tag,
                             tag_answer *last) {
    const char *against = sweep->box->more_names[STN_BOX_AGAINST];
    if (against && (against != last->against || tag != last->tag || group != last->group)) {
        bool ignore_case = sweep->attacker.group->chart->ignore_case;
        const char *chart = stance_chart_name(group->chart);
        *last = (tag_answer){against, tag, group,
                             stn_box_is_against(against, tag, ignore_case) ||
                                 (*chart && stn_box_is_against(against, chart, ignore_case))};
    }
    return !against || last->is_among;
}

static bool is_yet_to_strike(const stn_sweep *sweep, stn_target_ref victim) {
    if (victim.group == sweep->attacker.group && victim.row == sweep->attacker.row)
        return false;
    if (!sweep->span.was_open || sweep->blow.kind == STN_ONCE_A_MEETING)
        return true;
    stn_struck struck = sweep->blow;
    struck.victim = stn_target_handle(victim);
    const stn_struck_list *list = &victim.group->stage->world.struck;
    return sweep->struck_count == 0 ||
           !stn_struck_find(
               &(stn_struck_list){list->items + sweep->first_struck, .count = sweep->struck_count},
               struck);
}

static bool keep_victim(stn_strike_work *work, const stn_victim *victim) {
    if (!stn_reserve(stn_stage_allocator(work->stage), &work->victims, &work->victim_capacity,
                     (size_t)work->victim_count + 1, sizeof *victim))
        return false;
    work->victims[work->victim_count++] = *victim;
    return true;
}

static bool add_pair(stn_strike_work *work, uint32_t victim, uint32_t sweep) {
    stn_pairs *pairs = &work->pairs;
    if (!stn_reserve(stn_stage_allocator(work->stage), &pairs->items, &pairs->capacity,
                     (size_t)pairs->count + 1, sizeof *pairs->items))
        return false;
    pairs->items[pairs->count++] = (uint64_t)victim << 32 | sweep;
    return true;
}

/* ---- A large group of like targets looks in cells ---- */

/* How far a target of the group may step and still use the cells, or 0 if none is to. */
static double fill_cells_for(stn_strike_work *work, const stn_group *group,
                             const group_bodies *bodies) {
    enum { FEWEST_TARGETS = 16 };
    const double step_share = 0.25;
    if (group->store->live < FEWEST_TARGETS + work->sweep_count / 2 ||
        group->parts.columns[STN_COLUMN_BODY] || (bodies->has_hurtboxes && bodies->uses_shape))
        return 0;
    double radius = bodies->has_hurtboxes
                        ? fmaxf(bodies->longest_reach, bodies->plain.radius)
                        : reach_with_shape(bodies->plain, &stn_group_defaults(group)->shape).radius;
    if (radius == 0 || !stn_sweep_cells_open(work, radius * (1 + step_share)))
        return 0;
    const char *tag = stn_group_tag(group);
    tag_answer answer = {0};
    for (uint32_t i = 0; i < work->sweep_count; i++)
        if (sweep_is_against(&work->sweeps[i], group, tag, &answer) &&
            !stn_sweep_cells_add(work, i))
            return 0;
    return radius * step_share;
}

/* Takes one from `*tries` for each sweep that it tries. */
static bool pair_with_near_sweeps(stn_strike_work *work, const stn_victim *victim, uint32_t link,
                                  int64_t *tries) {
    uint32_t before = work->pairs.count;
    for (; link; link = work->cells.links[link].next, --*tries) {
        uint32_t index = work->cells.links[link].sweep;
        if (sweep_reaches(&work->sweeps[index], victim) &&
            is_yet_to_strike(&work->sweeps[index], victim->ref) &&
            !add_pair(work, work->victim_count, index))
            return false;
    }
    return work->pairs.count == before || keep_victim(work, victim);
}

/* ---- The rest go in the grid, which takes any sizes ---- */

static bool add_to_strike_grid(stn_strike_work *work, const stn_victim *victim) {
    stn_grid *grid = &work->search.grid;
    if (grid->count == 0 && !stn_grid_open(grid, stn_stage_allocator(work->stage),
                                           work->stage->world.handles.count + work->sweep_count))
        return false;
    return add_bounding_volume(grid, (int32_t)work->victim_count, victim->centre, victim->radius) &&
           keep_victim(work, victim);
}

enum { FOR_THE_GRID = INT32_MAX };

/* Whether it stepped further than the root of `squares`. Who has moved cannot be foreseen, so there
 * is no branch on that. */
STN_INLINE bool stepped_beyond(const stn_transform *place, uint64_t tick, double squares) {
    stn_vector step = {place->at[0] - place->before[0], place->at[1] - place->before[1],
                       place->at[2] - place->before[2]};
    double stepped = stn_vector_dot(step, step);
    return (place->moved == tick) & (stepped > squares);
}

/* Gives the rows of a block that may be struck, and for each its first link, or FOR_THE_GRID. */
static uint64_t find_near_rows(const stn_strike_work *work, stn_target_ref first,
                               const group_bodies *bodies, uint32_t *links) {
    const stn_transform *places = stn_target_column(first, STN_COLUMN_PLACE);
    const uint64_t tick = stn_running_tick(work->stage);
    const stn_sweep_cells cells = work->cells;
    const double most_squares = bodies->longest_step * bodies->longest_step;
    const bool uses_cells = places && bodies->tries > 0;
    uint32_t left = first.group->store->count - first.row;
    uint64_t near = 0;
    for (uint32_t i = 0; i < left && i < STN_TURN_ROWS; i++) {
        uint32_t link = FOR_THE_GRID;
        if (uses_cells && STN_LIKELY(!stepped_beyond(&places[i], tick, most_squares)))
            link = stn_sweeps_near(
                &cells, (stn_vector){.x = places[i].at[STN_AXIS_X], .z = places[i].at[STN_AXIS_Z]});
        links[i] = link;
        near |= (uint64_t)(link != 0) << i;
    }
    return near;
}

static bool add_victims_of_block(stn_strike_work *work, stn_target_ref first,
                                 group_bodies *bodies) {
    const uint64_t tick = stn_running_tick(work->stage);
    uint32_t links[STN_TURN_ROWS];
    uint64_t near = find_near_rows(work, first, bodies, links);
    bool made = true;
    for (; made && near; near &= near - 1) {
        unsigned i = stn_lowest_bit(near);
        stn_target_ref ref = {first.group, first.row + i};
        if (!stn_group_target(ref.group, ref.row))
            continue;
        stn_victim victim = bound_victim(ref, bodies, stn_target_way(ref, tick));
        if (victim.radius > 0)
            made = links[i] == FOR_THE_GRID
                       ? add_to_strike_grid(work, &victim)
                       : pair_with_near_sweeps(work, &victim, links[i], &bodies->tries);
    }
    return made;
}

static bool add_victims_of_group(stn_strike_work *work, stn_group *group) {
    /* Past this, the cells are so full that the grid does better. */
    enum { TRIES_A_TARGET = 16 };
    const stn_chart_boxes *boxes = &stn_cues_of(group->chart)->boxes;
    group_bodies bodies = {.has_hurtboxes = boxes->hurtbox_count > 0,
                           .uses_shape = !boxes->hides_shape && stn_group_may_have_shapes(group)};
    if (!bodies.has_hurtboxes && !bodies.uses_shape)
        return true;
    if (bodies.has_hurtboxes && !stn_group_measure_reach(group, &bodies.longest_reach))
        return false;
    bodies.plain = bodies.has_hurtboxes ? stn_chart_plain_reach(group->chart) : (stn_reach){0};
    bodies.longest_step = fill_cells_for(work, group, &bodies);
    bodies.tries = bodies.longest_step > 0 ? (int64_t)group->store->live * TRIES_A_TARGET : 0;
    for (uint32_t first = 0; first < group->store->count; first += STN_TURN_ROWS)
        if (!add_victims_of_block(work, (stn_target_ref){group, first}, &bodies))
            return false;
    return true;
}

static stance_result pair_those_in_grid(stn_strike_work *work) {
    for (uint32_t i = 0; i < work->sweep_count; i++) {
        const stn_sweep *sweep = &work->sweeps[i];
        stn_vector across = stn_vector_minus(sweep->bounds.most, sweep->bounds.least);
        if (!add_bounding_volume(&work->search.grid, FIRST_SWEEP_ID + (int32_t)i,
                                 stn_vector_plus(sweep->bounds.least, across, 0.5),
                                 stn_vector_length(across) / 2 +
                                     sweep->box->plan.numbers[STN_BOX_RADIUS]))
            return stn_out_of_memory();
    }
    work->search.skips_active_pairs = true;
    stance_result result =
        stn_overlaps_find(&work->search, STANCE_MAX_CONTACTS, &work->stage->desc.tasks);
    if (result.status == STANCE_TOO_LARGE)
        stn_set_error("more than %d pairs of a hitbox and a target are near each other, so no blow "
                      "lands on this tick",
                      STANCE_MAX_CONTACTS);
    STN_TRY(result);
    tag_answer answers[4] = {0};
    for (uint32_t i = 0; i < work->search.pairs.count; i++) {
        uint64_t pair = work->search.pairs.items[i] - FIRST_SWEEP_ID;
        const stn_sweep *sweep = &work->sweeps[(uint32_t)pair];
        const stn_victim *victim = &work->victims[pair >> 32];
        if (sweep_is_against(sweep, victim->ref.group, stn_target_tag(victim->ref),
                             &answers[sweep->attacker.group->index % STN_COUNT(answers)]) &&
            sweep_reaches(sweep, victim) && is_yet_to_strike(sweep, victim->ref) &&
            !add_pair(work, (uint32_t)(pair >> 32), (uint32_t)pair))
            return stn_out_of_memory();
    }
    return stn_ok();
}

stance_result stn_find_victims(stn_strike_work *work) {
    const stance_stage *stage = work->stage;
    work->victim_count = work->pairs.count = work->search.grid.count = 0;
    bool made = true;
    for (uint32_t rank = 0; made && rank < stage->world.order_count; rank++)
        made = add_victims_of_group(work, stn_stage_group_at(stage, rank));
    if (!made)
        return stn_out_of_memory();
    return work->search.grid.count > 0 ? pair_those_in_grid(work) : stn_ok();
}
