/* The charts and rigs that a stage knows. */
#include "base/text.h"
#include "stage/tick/command.h"
#include "stage/tick/host.h"
#include "stage/world/columns.h"
#include "stage/world/handle_table.h"
#include "stage/world/rig_binding.h"

stn_group *stn_group_create(stance_stage *stage, stance_chart *chart, uint32_t index) {
    stn_group *group = stn_allocate(stn_stage_allocator(stage), 1, sizeof *group);
    if (!group)
        return NULL;
    *group = (stn_group){.stage = stage, .chart = chart, .index = index};
    stn_columns_init(&group->parts, stn_group_defaults(group));
    stn_store_desc desc = {.host = &stn_stage_host,
                           .host_data = group,
                           .step = stn_stage_step(stage),
                           .ticks = stage->world.ticks,
                           .seed = stage->world.seed,
                           .allocator = stage->desc.allocator,
                           .faults = stage->faults.handler ? stage->faults : chart->faults};
    group->store = stn_store_create(chart, &desc);
    if (group->store)
        return group;
    stn_group_destroy(group);
    return NULL;
}

void stn_group_destroy(stn_group *group) {
    if (!group)
        return;
    const stance_allocator *allocator = stn_stage_allocator(group->stage);
    if (group->store)
        stn_store_destroy(group->store);
    stn_columns_release(&group->parts, allocator);
    stn_group_release_rig_bindings(group);
    stn_release(allocator, (void *)group->event_filter.patterns);
    stn_release(allocator, group);
}

stn_group *stn_stage_find_group(const stance_stage *stage, const stance_chart *chart) {
    for (uint32_t i = 0; i < stage->group_count; i++)
        if (stage->groups[i]->chart == chart)
            return stage->groups[i];
    return NULL;
}

stance_result stn_stage_open_group(stance_stage *stage, stance_chart *chart, stn_group **group) {
    if (!chart && !stage->no_chart)
        stage->no_chart =
            stance_chart_create(&(stance_chart_desc){.allocator = stage->desc.allocator,
                                                     .on_fault = stage->faults.handler,
                                                     .fault_data = stage->faults.data});
    chart = chart ? chart : stage->no_chart;
    if (!chart)
        return stn_out_of_memory();
    *group = stn_stage_find_group(stage, chart);
    if (*group)
        return stn_ok();
    if (chart->owner)
        return stn_fault(&stage->faults, STANCE_BAD_ARGUMENT,
                         "a machine's private chart cannot go on a stage");
    if (stage->group_count == STANCE_MAX_CHARTS)
        return stn_refuse(STANCE_TOO_LARGE, "a stage has at most %d charts", STANCE_MAX_CHARTS);
    if (!stn_reserve(stn_stage_allocator(stage), &stage->groups, &stage->group_capacity,
                     (size_t)stage->group_count + 1, sizeof(void *)))
        return stn_out_of_memory();
    stn_group *made = stn_group_create(stage, chart, stage->group_count);
    if (!made || !stn_group_listen(made)) {
        stn_group_destroy(made);
        return stn_out_of_memory();
    }
    *group = stage->groups[stage->group_count++] = made;
    return stn_ok();
}

bool stn_group_prepare_enlisting(stn_group *group) {
    stn_world *world = &group->stage->world;
    if (group->enlisted)
        return true;
    /* A spawn during a tick takes effect at its end, when the other stores have counted it. */
    group->store->ticks = world->ticks + group->stage->ticking;
    group->store->seed = world->seed;
    group->store->step = stn_stage_step(group->stage);
    return stn_reserve(stn_stage_allocator(group->stage), &world->order, &world->order_capacity,
                       (size_t)world->order_count + 1, sizeof *world->order);
}

void stn_group_enlist(stn_group *group) {
    stn_world *world = &group->stage->world;
    if (!group->enlisted)
        world->order[world->order_count++] = group->index;
    group->enlisted = true;
}

stance_result stance_stage_add_chart(stance_stage *stage, stance_chart *chart) {
    if (!stage || !chart)
        return stn_stage_missing(stage, "the chart");
    stn_group *group;
    STN_TRY(stn_stage_check_not_frozen(stage));
    return stn_stage_open_group(stage, chart, &group);
}

stance_result stn_stage_open_rig(stance_stage *stage, const stance_rig *rig,
                                 uint32_t *rig_binding) {
    uint32_t index = 0;
    while (index < stage->rig_count && stage->rigs[index].rig != rig)
        index++;
    *rig_binding = index + 2;
    if (index < stage->rig_count)
        return stn_ok();
    if (index == STANCE_MAX_CHARTS)
        return stn_refuse(STANCE_TOO_LARGE, "a stage has at most %d rigs besides its charts' own",
                          STANCE_MAX_CHARTS);
    if (!stn_reserve(stn_stage_allocator(stage), &stage->rigs, &stage->rig_capacity,
                     (size_t)index + 1, sizeof *stage->rigs))
        return stn_out_of_memory();
    stage->rigs[stage->rig_count++] = (stn_known_rig){rig, NULL};
    return stn_ok();
}

stance_result stance_stage_add_rig(stance_stage *stage, const stance_rig *rig, const char *name) {
    if (!stage || !rig)
        return stn_stage_missing(stage, "the rig");
    uint32_t rig_binding = 0;
    if (!name)
        return stn_stage_open_rig(stage, rig, &rig_binding);
    STN_TRY(stn_check_tag(&stage->faults, "rig's name", name));
    for (uint32_t i = 0; i < stage->rig_count; i++) {
        const stn_known_rig *known = &stage->rigs[i];
        bool same_name = known->name && strcmp(known->name, name) == 0;
        if (same_name && known->rig == rig)
            return stn_ok();
        if (same_name || (known->name && known->rig == rig))
            return stn_refuse(STANCE_DUPLICATE_NAME, "the stage already knows %s rig as \"%s\"",
                              same_name ? "another" : "this", known->name);
    }
    char *copy = stn_allocate(stn_stage_allocator(stage), strlen(name) + 1, 1);
    stance_result result =
        copy ? stn_stage_open_rig(stage, rig, &rig_binding) : stn_out_of_memory();
    if (result.ok)
        stage->rigs[rig_binding - 2].name = memcpy(copy, name, strlen(name) + 1);
    else
        stn_release(stn_stage_allocator(stage), copy);
    return result;
}

stance_result stance_stage_reserve(stance_stage *stage, stance_chart *chart, uint32_t targets,
                                   uint32_t parts) {
    stn_group *group;
    STN_TRY(stn_stage_check_idle(stage, "make room on"));
    if (targets > STANCE_MAX_TARGETS)
        return stn_refuse(STANCE_TOO_LARGE, "a stage has at most %d targets", STANCE_MAX_TARGETS);
    STN_TRY(stn_stage_open_group(stage, chart, &group));
    const stance_allocator *allocator = stn_stage_allocator(stage);
    const stn_chart_cues *cues = stn_cues_of(group->chart);
    if (!stn_store_reserve(group->store, targets) || !stn_group_reserve(group, targets) ||
        !stn_store_reserve_parts(group->store, parts))
        return stn_out_of_memory();
    if ((cues->cue_count > 0 || cues->defaults.rig) &&
        !stn_pool_reserve(&group->parts.instances, allocator, parts))
        return stn_out_of_memory();
    uint64_t room = 0;
    for (uint32_t i = 0; i < stage->group_count; i++)
        room += stage->groups[i]->parts.capacity;
    return stn_handle_table_reserve(&stage->world.handles, allocator, room) ? stn_ok()
                                                                            : stn_out_of_memory();
}

static bool is_chart_named(const stn_group *group, const char *name) {
    return group->chart != group->stage->no_chart &&
           strcmp(stance_chart_name(group->chart), name) == 0;
}

/* The name, and then which of that name it is, from 1. 0 is the chart with no states. */
void stn_write_chart_name(const stn_group *group, stn_writer *writer) {
    const char *name = stance_chart_name(group->chart);
    uint32_t ordinal = 0;
    for (uint32_t i = 0; is_chart_named(group, name) && i <= group->index; i++)
        ordinal += is_chart_named(group->stage->groups[i], name);
    stn_write_text(writer, name);
    stn_write_uint(writer, ordinal);
}

stn_group *stn_read_chart_name(stance_stage *stage, stn_reader *reader) {
    const char *name = stn_read_text(reader);
    uint32_t ordinal = stn_read_up_to(reader, STANCE_MAX_CHARTS);
    stn_group *group = NULL;
    if (ordinal == 0)
        return !reader->failed && stn_stage_open_group(stage, NULL, &group).ok ? group : NULL;
    stn_speller speller = stn_speller_start(name, strlen(name));
    uint32_t seen = 0;
    for (uint32_t i = 0; i < stage->group_count; i++) {
        if (is_chart_named(stage->groups[i], name) && ++seen == ordinal)
            return stage->groups[i];
        stn_speller_offer(&speller, stance_chart_name(stage->groups[i]->chart));
    }
    stn_set_error("it has targets of %s chart named \"%s\", which the stage has not been given",
                  seen ? "another" : "a", name);
    if (!seen)
        stn_speller_suggest(&speller);
    return NULL;
}

static bool is_rig_known_as(const stn_known_rig *known, const char *name, uint64_t fingerprint) {
    return *name ? known->name && strcmp(known->name, name) == 0
                 : !known->name && stn_rig_fingerprint(known->rig) == fingerprint;
}

void stn_write_rig_name(const stance_stage *stage, uint32_t rig_binding, stn_writer *writer) {
    const stn_known_rig *known = &stage->rigs[rig_binding - 2];
    const char *name = known->name ? known->name : "";
    uint64_t fingerprint = known->name ? 0 : stn_rig_fingerprint(known->rig);
    uint32_t ordinal = 1;
    for (uint32_t i = 0; i < rig_binding - 2; i++)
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
            return i + 2;
    stn_set_error(
        "a target has a rig of its own%s%s%s, which has not been given to stance_stage_add_rig",
        *name ? " named \"" : "", name, *name ? "\"" : "");
    return 0;
}
