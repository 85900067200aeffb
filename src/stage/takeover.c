/* The common end of a restore, a load and a reload: first all that can fail, and then all that can
 * be seen. */
#include "stage/lasting.h"

void stn_world_release(stn_world *world, const stance_allocator *allocator) {
    void *blocks[] = {world->roster.entries, world->order,          world->actions.items,
                      world->tags.items,     world->overlaps.items, world->touches.items,
                      world->inputs.bytes,   world->signals.bytes};
    for (size_t i = 0; i < STN_COUNT(blocks); i++)
        stn_release(allocator, blocks[i]);
}

stance_result stn_group_hire_understudy(stn_group *group, stance_chart *chart) {
    group->understudy = stn_group_create(group->stage, chart, group->index);
    return group->understudy ? stn_ok() : stn_out_of_memory();
}

stance_result stn_takeover_prepare(stance_stage *stage) {
    size_t rows = 0;
    for (uint32_t i = 0; i < stage->group_count; i++) {
        stn_group *group = stage->groups[i], *understudy = group->understudy;
        if (understudy && (!stn_store_prepare_adoption(group->store, understudy->store) ||
                           !stn_group_reserve(understudy, group->parts.capacity)))
            return stn_out_of_memory();
        group->former_rows = group->changing ? group->store->count : 0;
        rows += group->former_rows;
    }
    if (!stn_reserve(stn_stage_allocator(stage), &stage->formers, &stage->former_capacity, rows,
                     sizeof *stage->formers))
        return stn_out_of_memory();
    for (uint32_t i = 0, at = 0; i < stage->group_count; i++) {
        const stn_store *store = stage->groups[i]->store;
        for (uint32_t row = 0; row < stage->groups[i]->former_rows; row++)
            stage->formers[at++] =
                (stn_former){stn_group_target(stage->groups[i], row),
                             row < store->user_capacity ? store->users[row] : NULL};
    }
    return stn_ok();
}

void stn_takeover_abandon(stance_stage *stage) {
    for (uint32_t i = 0; i < stage->group_count; i++) {
        stn_group_destroy(stage->groups[i]->understudy);
        stage->groups[i]->understudy = NULL;
        stage->groups[i]->changing = false;
    }
}

static void promote_understudy(stn_group *group) {
    stn_group *understudy = group->understudy, old = *group;
    group->store->faults = understudy->store->faults;
    stn_store_adopt(group->store, understudy->store);
    group->chart = understudy->chart;
    group->parts = understudy->parts;
    group->roster = understudy->roster;
    group->casts = understudy->casts;
    group->cast_capacity = understudy->cast_capacity;
    group->ears.known = false;
    group->understudy = NULL;
    *understudy = (stn_group){.stage = old.stage,
                              .parts = old.parts,
                              .casts = old.casts,
                              .cast_capacity = old.cast_capacity};
    stn_group_destroy(understudy);
}

void stn_takeover_commit(stance_stage *stage) {
    for (uint32_t i = 0; i < stage->group_count; i++) {
        if (stage->groups[i]->understudy)
            promote_understudy(stage->groups[i]);
        stage->groups[i]->enlisted = false;
    }
    for (uint32_t rank = 0; rank < stage->world.order_count; rank++)
        stn_stage_group_at(stage, rank)->enlisted = true;
}

typedef enum { TAKEOVER_UNBIND, TAKEOVER_TELL_VANISHED, TAKEOVER_TELL_RETURNED } takeover_pass;

static void compare_rows(stance_stage *stage, takeover_pass pass) {
    size_t first = 0;
    for (uint32_t i = 0; i < stage->group_count; first += stage->groups[i++]->former_rows) {
        stn_group *group = stage->groups[i];
        uint32_t rows = group->store->count;
        for (uint32_t row = 0; group->changing && (row < rows || row < group->former_rows); row++) {
            stn_former former =
                row < group->former_rows ? stage->formers[first + row] : (stn_former){0};
            stance_target now = row < rows ? stn_group_target(group, row) : 0;
            if (now == former.target)
                continue;
            if (pass == TAKEOVER_UNBIND && former.target)
                stn_store_unbind(group->store, row);
            else if (pass == TAKEOVER_TELL_VANISHED && former.target)
                stn_stage_report(stage, (stance_report){.kind = STANCE_REPORT_VANISHED,
                                                        .target = former.target,
                                                        .user = former.user});
            else if (pass == TAKEOVER_TELL_RETURNED && now)
                stn_seat_report((stn_seat){group, row},
                                (stance_report){.kind = STANCE_REPORT_RETURNED});
        }
    }
}

void stn_takeover_announce(stance_stage *stage) {
    compare_rows(stage, TAKEOVER_UNBIND);
    if (stn_stage_is_observed(stage)) {
        stage->frozen = true;
        stage->depth++;
        compare_rows(stage, TAKEOVER_TELL_VANISHED);
        compare_rows(stage, TAKEOVER_TELL_RETURNED);
        stn_stage_report(stage, (stance_report){.kind = STANCE_REPORT_RESTORED});
        stage->depth--;
        stage->frozen = false;
    }
    for (uint32_t i = 0; i < stage->group_count; i++)
        stage->groups[i]->changing = false;
    stage->bereaved = true;
    if (stage->recorder)
        stn_record_jump(stage);
}
