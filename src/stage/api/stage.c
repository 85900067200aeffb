/* A stage's own life, and its clock. */
#include "base/simd.h"
#include "stage/sections/stage_sections.h"
#include "stage/sight/sight.h"
#include "stage/strikes/strikes.h"
#include "stage/tick/groups.h"
#include "stage/tick/rigs.h"
#include "stage/tick/spawn.h"
#include "stage/tick/tick.h"
#include "stage/world/handle_table.h"
#include "stage/world/place.h"

enum { STAGE_DEFAULT_RATE = 60, STAGE_DEFAULT_CATCH_UP = 8, STAGE_FIRST_LIST = 512 };

static bool open_command_lists(stance_stage *stage) {
    const stance_allocator *allocator = stn_stage_allocator(stage);
    stn_writer *lists[] = {&stage->world.inputs, &stage->world.signals, &stage->later,
                           &stage->spare_inputs, &stage->spare_signals, &stage->spare_later};
    for (size_t i = 0; i < STN_COUNT(lists); i++) {
        *lists[i] = (stn_writer){.allocator = allocator,
                                 .bytes = stn_allocate(allocator, STAGE_FIRST_LIST, 1),
                                 .capacity = STAGE_FIRST_LIST};
        if (!lists[i]->bytes)
            return false;
    }
    return true;
}

static void free_stage(stance_stage *stage) {
    stance_allocator allocator = stage->desc.allocator;
    for (uint32_t i = 0; i < stage->group_count; i++)
        stn_group_destroy(stage->groups[i]);
    stage->group_count = stage->world.order_count = 0;
    while (stage->rig_count > 0)
        stn_stage_drop_rig(stage, stage->rig_count + 1);
    stance_chart_destroy(stage->no_chart);
    while (stage->cleanup_count > 0) {
        stn_stage_cleanup cleanup = stage->cleanups[--stage->cleanup_count];
        cleanup.destroy(cleanup.data);
    }
    stn_world_release(&stage->world, &allocator);
    stn_stage_release_strikes(stage);
    stn_stage_release_sight(stage);
    stn_overlaps_release(&stage->overlap_search);
    stn_point_index_release(&stage->broadcasts.places, stn_stage_allocator(stage));
    stn_map *maps[] = {&stage->group_numbers, &stage->names, &stage->waiting_input};
    for (size_t i = 0; i < STN_COUNT(maps); i++)
        stn_map_release(maps[i], &allocator);
    void *blocks[] = {stage->groups,
                      stage->rigs,
                      stage->later.bytes,
                      stage->spare_later.bytes,
                      stage->spare_inputs.bytes,
                      stage->spare_signals.bytes,
                      stage->listeners,
                      stage->anim_events,
                      stage->previous_targets,
                      (void *)stage->sampled,
                      stage->sampled_places,
                      stage->cleanups,
                      stage->spare_overlaps.items,
                      stage};
    for (size_t i = 0; i < STN_COUNT(blocks); i++)
        stn_release(&allocator, blocks[i]);
}

stance_stage *stance_stage_create(const stance_stage_desc *desc) {
    stance_stage_desc options = desc ? *desc : (stance_stage_desc){0};
    stn_faults faults = {options.on_fault, options.fault_data};
    if (options.rate == 0)
        options.rate = STAGE_DEFAULT_RATE;
    if (options.max_catch_up == 0)
        options.max_catch_up = STAGE_DEFAULT_CATCH_UP;
    if (!stn_rate_is_valid(options.rate)) {
        (void)stn_fault(&faults, STANCE_BAD_ARGUMENT,
                        "a stage's rate is from 0.001 to 100000 ticks a second");
        return NULL;
    }
    stance_stage *stage = stn_allocate(&options.allocator, 1, sizeof *stage);
    if (!stage)
        return NULL;
    stage->desc = options;
    stage->desc.simd = stn_simd_choose(options.simd);
    stage->faults = faults;
    stage->world = (stn_world){
        .rate = options.rate, .seed = options.seed, .handles.mask = STN_HANDLE_TABLE_SMALLEST - 1};
    if (open_command_lists(stage) &&
        stn_handle_table_reserve(&stage->world.handles, &options.allocator, 0))
        return stage;
    free_stage(stage);
    return NULL;
}

stance_result stance_stage_destroy(stance_stage *stage) {
    if (!stage)
        return stn_ok();
    STN_TRY(stn_stage_check_idle(stage, "destroy"));
    stn_hooks_closing(&stage->hooks);
    stage->closing = true;
    stage->depth++;
    for (uint32_t rank = 0; rank < stage->world.order_count; rank++) {
        stn_group *group = stn_stage_group_at(stage, rank);
        for (uint32_t row = 0; row < group->store->count; row++)
            if (stn_group_target(group, row))
                (void)stn_target_remove((stn_target_ref){group, row});
    }
    free_stage(stage);
    return stn_ok();
}

stance_result stance_stage_add_cleanup(stance_stage *stage, void (*destroy)(void *data),
                                       void *data) {
    if (!stage || !destroy)
        return stn_stage_missing(stage, "the cleanup");
    if (!stn_reserve(stn_stage_allocator(stage), &stage->cleanups, &stage->cleanup_capacity,
                     (size_t)stage->cleanup_count + 1, sizeof *stage->cleanups))
        return stn_out_of_memory();
    stage->cleanups[stage->cleanup_count++] = (stn_stage_cleanup){destroy, data};
    return stn_ok();
}

stance_result stance_stage_tick(stance_stage *stage) {
    if (stage && stage->hooks.first && !stn_stage_is_busy(stage) &&
        !stn_hooks_allow_tick(&stage->hooks))
        return stn_accept(STANCE_DEFERRED);
    return stn_stage_run_tick(stage, NULL);
}

uint64_t stance_stage_ticks(const stance_stage *stage) {
    return stn_stage_given(stage) ? stage->world.ticks : 0;
}

double stance_stage_rate(const stance_stage *stage) {
    return stn_stage_given(stage) ? stage->world.rate : 0;
}

stance_frame stance_stage_pace(stance_stage *stage, double seconds) {
    if (!stn_stage_given(stage) || !stn_check_seconds(&stage->faults, "a frame's time", seconds).ok)
        return (stance_frame){0};
    if (stage->hooks.first && !stn_stage_is_busy(stage))
        seconds = stn_hooks_pace(&stage->hooks, seconds);
    double rate = stage->world.rate;
    double owed = stage->unspent + stn_clamp_to_float(seconds) * rate;
    /* With the timers' slack, frames of exactly one step each give one tick each. */
    double whole = floor(owed + STN_TIME_SLACK * rate);
    double run = whole < stage->desc.max_catch_up ? whole : stage->desc.max_catch_up;
    stage->unspent = owed - whole;
    return (stance_frame){.ticks = run > 0 ? (uint32_t)run : 0,
                          .fraction = stage->unspent > 0 ? stage->unspent : 0,
                          .dropped = (whole - run) / rate};
}
