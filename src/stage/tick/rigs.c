#include "stage/tick/rigs.h"

#include "anim/rig/holds.h"
#include "stage/cues/rig_binding.h"

enum { FIRST_BROUGHT_RIG = 2 };

uint32_t stn_stage_find_rig(const stance_stage *stage, const stance_rig *rig) {
    for (uint32_t i = 0; i < stage->rig_count; i++)
        if (stage->rigs[i].rig == rig)
            return i + FIRST_BROUGHT_RIG;
    return 0;
}

void stn_stage_drop_rig(stance_stage *stage, uint32_t rig_binding) {
    stn_known_rig *known = &stage->rigs[rig_binding - FIRST_BROUGHT_RIG];
    STN_ASSERT(known->targets == 0);
    for (uint32_t i = 0; i < stage->group_count; i++)
        stn_group_drop_rig_binding(stage->groups[i], rig_binding);
    stn_rig_drop_hold(known->rig);
    stn_release(stn_stage_allocator(stage), known->name);
    *known = (stn_known_rig){0};
    while (stage->rig_count > 0 && !stage->rigs[stage->rig_count - 1].rig)
        stage->rig_count--;
}

/* A rig that only spawns have brought is kept while there is room, since a save may name it. */
static void drop_idle_rigs(stance_stage *stage, bool is_short_of_room) {
    /* A waiting spawn knows its rig by its place among the others. */
    if (stage->later.size > 0 || stage->spare_later.size > 0)
        return;
    for (uint32_t i = 0; i < stage->rig_count; i++) {
        const stn_known_rig *known = &stage->rigs[i];
        if (known->rig && known->targets == 0 &&
            (stn_rig_is_abandoned(known->rig) || (is_short_of_room && !known->is_added)))
            stn_stage_drop_rig(stage, i + FIRST_BROUGHT_RIG);
    }
}

void stn_stage_sweep_rigs(stance_stage *stage) {
    drop_idle_rigs(stage, false);
}

/* 0 when every place is taken. */
static uint32_t free_rig_binding(const stance_stage *stage) {
    uint32_t gap = stn_stage_find_rig(stage, NULL);
    return gap || stage->rig_count == STANCE_MAX_CHARTS ? gap
                                                        : stage->rig_count + FIRST_BROUGHT_RIG;
}

stance_result stn_stage_open_rig(stance_stage *stage, const stance_rig *rig,
                                 uint32_t *rig_binding) {
    *rig_binding = stn_stage_find_rig(stage, rig);
    if (*rig_binding)
        return stn_ok();
    drop_idle_rigs(stage, false);
    if (!free_rig_binding(stage))
        drop_idle_rigs(stage, true);
    *rig_binding = free_rig_binding(stage);
    if (!*rig_binding)
        return stn_refuse(STANCE_TOO_LARGE,
                          "a stage has at most %d rigs in use besides its charts' own",
                          STANCE_MAX_CHARTS);
    uint32_t index = *rig_binding - FIRST_BROUGHT_RIG;
    if (!stn_reserve(stn_stage_allocator(stage), &stage->rigs, &stage->rig_capacity,
                     (size_t)index + 1, sizeof *stage->rigs))
        return stn_out_of_memory();
    stage->rig_count += index == stage->rig_count;
    stage->rigs[index] = (stn_known_rig){.rig = rig};
    stn_rig_hold(rig);
    return stn_ok();
}

static void note_charts_rig(stn_group *group) {
    const stance_rig *rig = group->store->live > 0 ? stn_group_defaults(group)->rig : NULL;
    if (rig == group->rig_in_use)
        return;
    stn_rig_begin_use(rig);
    stn_rig_end_use(group->rig_in_use);
    group->rig_in_use = rig;
}

void stn_group_count_rig(stn_group *group, uint32_t rig_binding, bool came) {
    note_charts_rig(group);
    if (rig_binding < FIRST_BROUGHT_RIG)
        return;
    stn_known_rig *known = &group->stage->rigs[rig_binding - FIRST_BROUGHT_RIG];
    if (came && known->targets++ == 0)
        stn_rig_begin_use(known->rig);
    if (!came && --known->targets == 0)
        stn_rig_end_use(known->rig);
}

void stn_stage_recount_rigs(stance_stage *stage) {
    for (uint32_t i = 0; i < stage->rig_count; i++) {
        if (stage->rigs[i].targets > 0)
            stn_rig_end_use(stage->rigs[i].rig);
        stage->rigs[i].targets = 0;
    }
    for (uint32_t i = 0; i < stage->group_count; i++) {
        stn_target_ref ref = {stage->groups[i], 0};
        note_charts_rig(ref.group);
        for (; stage->rig_count > 0 && ref.row < ref.group->store->count; ref.row++)
            if (stn_target_player(ref))
                stn_group_count_rig(ref.group, stn_target_player(ref)->rig_binding, true);
    }
}

static bool is_rig_known_as(const stn_known_rig *known, const char *name, uint64_t fingerprint) {
    return *name ? known->name && strcmp(known->name, name) == 0
                 : known->rig && !known->name && stn_rig_fingerprint(known->rig) == fingerprint;
}

void stn_write_rig_name(const stance_stage *stage, uint32_t rig_binding, stn_writer *writer) {
    const stn_known_rig *known = &stage->rigs[rig_binding - FIRST_BROUGHT_RIG];
    const char *name = known->name ? known->name : "";
    uint64_t fingerprint = known->name || !known->rig ? 0 : stn_rig_fingerprint(known->rig);
    uint32_t ordinal = 1;
    for (uint32_t i = 0; i < rig_binding - FIRST_BROUGHT_RIG; i++)
        ordinal += is_rig_known_as(&stage->rigs[i], name, fingerprint);
    stn_write_text(writer, name);
    stn_write_u64(writer, fingerprint);
    stn_write_uint(writer, ordinal);
}

uint32_t stn_read_rig_name(const stance_stage *stage, stn_reader *reader) {
    const char *name = stn_read_text(reader);
    uint64_t fingerprint = stn_read_u64(reader);
    uint32_t ordinal = stn_read_up_to(reader, STANCE_MAX_CHARTS);
    for (uint32_t i = 0; ordinal > 0 && i < stage->rig_count; i++)
        if (is_rig_known_as(&stage->rigs[i], name, fingerprint) && --ordinal == 0)
            return i + FIRST_BROUGHT_RIG;
    stn_set_error(
        "a target has a rig of its own%s%s%s, which has not been given to stance_stage_add_rig",
        *name ? " named \"" : "", name, *name ? "\"" : "");
    return 0;
}
