/* Targets coming and going. */
#include "base/text.h"
#include "stage/act.h"

static stance_result check_spawn(const stance_stage *stage, const stance_spawn *spawn) {
    if (spawn->name && (strlen(spawn->name) > STANCE_MAX_NAME ||
                        !stn_utf8_valid(spawn->name, strlen(spawn->name))))
        return stn_refuse(STANCE_BAD_NAME, "a target's name must be at most %d bytes of UTF-8",
                          STANCE_MAX_NAME);
    if (spawn->tag)
        STN_TRY(stn_check_tag(&stage->faults, "tag", spawn->tag));
    if (!stn_vec3_is_finite(spawn->position) || !isfinite(spawn->yaw))
        return stn_fault(&stage->faults, STANCE_BAD_ARGUMENT,
                         "a position and a yaw must be finite");
    return stn_check_shape(&stage->faults, &spawn->shape);
}

static bool is_origin(stance_vec3 position) {
    return position.x == 0 && position.y == 0 && position.z == 0;
}

static stance_placement spawn_placement(const stn_order *order) {
    const stance_target_defaults *defaults = stn_group_defaults(order->group);
    const stance_spawn *spawn = order->spawn;
    return (stance_placement){spawn->placed || !is_origin(spawn->position) ? spawn->position
                                                                           : defaults->position,
                              spawn->placed || spawn->yaw != 0 ? spawn->yaw : defaults->yaw};
}

/* Everything that can fail but the row itself. */
static stance_result make_room_for_spawn(const stn_order *order, uint32_t *tag) {
    stn_group *group = order->group;
    const stance_allocator *allocator = stn_stage_allocator(group->stage);
    const stance_spawn *spawn = order->spawn;
    const stn_chart_cues *cues = stn_cues_of(group->chart);
    stance_placement placement = spawn_placement(order);
    uint32_t live = group->store->live;
    /* Rows may move. Every other callback has returned by the time that a spawn takes effect. */
    if (group->store->frames)
        return stn_fault(&group->stage->faults, STANCE_REENTRANT,
                         "a dispatched event cannot lead to a spawn");
    bool tagged = spawn->tag && *spawn->tag;
    bool needs[STN_COLUMNS] = {[STN_COLUMN_PLACE] = cues->moves || !is_origin(placement.position) ||
                                                    placement.yaw != 0,
                               [STN_COLUMN_BODY] = tagged || stn_shape_is_set(&spawn->shape),
                               [STN_COLUMN_ACTS] = cues->cue_count > 0,
                               [STN_COLUMN_PLAYER] = order->number > 0,
                               [STN_COLUMN_NAME] = spawn->name && *spawn->name,
                               [STN_COLUMN_DATA] = cues->defaults.data_size > 0};
    if (live == group->parts.capacity && !stn_group_reserve(group, live + live / 2 + 1))
        return stn_out_of_memory();
    for (stn_column column = 0; column < STN_COLUMNS; column++)
        if (needs[column] && !stn_group_add_column(group, column))
            return stn_out_of_memory();
    if ((cues->cue_count > 0 && !stn_pool_reserve(&group->parts.acts, allocator, 1)) ||
        !stn_group_prepare_enlisting(group))
        return stn_out_of_memory();
    /* A lone machine, too, has room for a few parts from the start. */
    if (live == 0 && !stn_store_reserve_parts(group->store, 1))
        return stn_out_of_memory();
    stn_group_tune_ears(group);
    return stn_labels_add(&group->stage->world.tags, allocator, tagged ? spawn->tag : "",
                          STANCE_MAX_TAGS, "tags", tag);
}

static void furnish_row(stn_seat seat, const stn_order *order, uint32_t tag) {
    const stance_spawn *spawn = order->spawn;
    stn_seat_clear_parts(seat);
    if (stn_seat_part(seat, STN_COLUMN_PLACE)) {
        stance_placement at = spawn_placement(order);
        float values[] = {at.position.x, at.position.y, at.position.z, at.yaw};
        for (uint32_t axis = 0; axis < STN_COUNT(values); axis++)
            stn_seat_jump(seat, axis, values[axis]);
    }
    if (stn_shape_is_set(&spawn->shape))
        (void)stn_seat_set_shape(seat, &spawn->shape);
    stn_body *body = stn_seat_part(seat, STN_COLUMN_BODY);
    if (body)
        body->tag = (uint16_t)tag;
    if (spawn->name && *spawn->name)
        stn_text_copy(stn_seat_part(seat, STN_COLUMN_NAME), STANCE_MAX_NAME + 1, spawn->name);
    void *data = stn_seat_part(seat, STN_COLUMN_DATA);
    if (spawn->data && data)
        memcpy(data, spawn->data, seat.group->parts.sizes[STN_COLUMN_DATA]);
    if (order->number)
        stn_seat_give_animator(seat, order->number);
    stn_seat_await_start(seat);
}

stance_result stn_stage_admit(stance_stage *stage, const stn_order *spawn) {
    stn_seat seat = {spawn->group, 0};
    stn_group *group = seat.group;
    uint32_t tag = 0, tags_before = stage->world.tags.count;
    stance_result result = make_room_for_spawn(spawn, &tag);
    if (result.ok)
        result = stn_store_add(group->store, spawn->target, spawn->spawn->user, &seat.row);
    if (!result.ok) {
        stage->world.tags.count = tags_before;
        stn_roster_free(&stage->world.roster, spawn->target);
        return result;
    }
    stn_group_enlist(group);
    stn_roster_seat(&stage->world.roster, spawn->target, group->index, seat.row);
    group->roster = stn_hash_mix(group->roster, (uint64_t)seat.row << 32 | (uint32_t)spawn->target);
    furnish_row(seat, spawn, tag);
    stn_seat_report(seat, (stance_report){.kind = STANCE_REPORT_SPAWNED});
    return result;
}

stance_result stn_stage_spawn_order(stance_stage *stage, stn_order *order) {
    stn_group *group = order->group;
    stn_roster *roster = &stage->world.roster;
    STN_TRY(order->number ? stn_group_prepare_cast(group, order->number)
                          : stn_check_needs_no_rig(group->chart));
    stance_target last_id = roster->last_id;
    STN_TRY(stn_roster_claim(stage, group, &order->target));
    stance_result result = stn_stage_submit(stage, order);
    if (result.ok)
        return result;
    if (stn_stage_awaited(stage, order->target))
        stn_roster_free(roster, order->target);
    roster->last_id = last_id;
    return result;
}

static stance_result spawn_target(stance_stage *stage, stance_chart *chart, stn_order *order) {
    STN_TRY(stn_stage_check_thawed(stage));
    if (stage->closing)
        return stn_refuse(STANCE_SHUTTING_DOWN, "the stage is being destroyed");
    STN_TRY(check_spawn(stage, order->spawn));
    STN_TRY(stn_stage_open_group(stage, chart, &order->group));
    const stance_rig *own = order->spawn->rig, *usual = stn_group_rig(order->group, 1);
    order->number = usual != NULL;
    if (!own || own == usual)
        return stn_stage_spawn_order(stage, order);
    uint32_t known = stage->rig_count;
    STN_TRY(stn_stage_open_rig(stage, own, &order->number));
    stance_result result = stn_group_prepare_cast(order->group, order->number);
    if (result.ok)
        return stn_stage_spawn_order(stage, order);
    /* The game may well destroy a rig that was refused. */
    stage->rig_count = known;
    return result;
}

stance_target stance_stage_spawn(stance_stage *stage, stance_chart *chart,
                                 const stance_spawn *spawn) {
    static const stance_spawn usual;
    stn_order order = {.kind = STN_ORDER_SPAWN, .spawn = spawn ? spawn : &usual};
    return stn_stage_given(stage) && spawn_target(stage, chart, &order).ok ? order.target : 0;
}

stance_result stn_seat_remove(stn_seat seat) {
    stn_group *group = seat.group;
    stance_stage *stage = group->stage;
    stance_report report = {.kind = STANCE_REPORT_REMOVED,
                            .target = stn_seat_target(seat),
                            .user = stance_machine_user(stn_seat_machine(seat))};
    STN_TRY(stn_store_remove(group->store, seat.row));
    STN_EACH_ACT(act, seat)
    act->phase = STN_ACT_ENDED;
    stn_seat_drop_ended_acts(seat);
    stn_seat_clear_parts(seat);
    stn_roster_free(&stage->world.roster, report.target);
    group->roster = stn_hash_mix(group->roster, seat.row);
    stage->bereaved = true;
    if (stn_stage_is_observed(stage))
        stn_stage_report(stage, report);
    return stn_ok();
}

stance_result stance_stage_remove(stance_stage *stage, stance_target target) {
    if (!stage)
        return stn_stage_missing(stage, "");
    return stn_stage_submit(stage, &(stn_order){.kind = STN_ORDER_REMOVE, .target = target});
}
