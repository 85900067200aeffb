/* A debugger's life, and its place on a stage. */
#include "debug/debugger.h"

#include "debug/breakpoints.h"
#include "debug/checkpoints.h"
#include "debug/clock.h"
#include "debug/journal.h"
#include "debug/machines.h"
#include "stage/world/input.h"
#include "trace/output.h"
#include "trace/stage.h"

enum {
    DEBUG_REWIND_SECONDS = 10,
    DEBUG_REWIND_BYTES = 256 << 20,
    DEBUG_MOST_TARGETS = 2000,
    DEBUG_POSES = 24
};

bool stn_debugger_is_busy(const stance_debugger *debugger) {
    if (debugger->stage)
        return stn_stage_is_busy(debugger->stage);
    for (uint32_t i = 0; i < debugger->machine_count; i++)
        if (stn_machine_store(debugger->machines[i]->machine)->frames)
            return true;
    return false;
}

stance_result stn_debugger_check(const stance_debugger *debugger) {
    if (!debugger)
        return stn_fault(NULL, STANCE_BAD_ARGUMENT, "the debugger is null");
    if (stn_debugger_is_busy(debugger) || debugger->rewinding)
        return stn_fault(debugger->stage ? &debugger->stage->faults : NULL, STANCE_REENTRANT,
                         "a debugger is used between ticks, and not in a callback");
    return stn_ok();
}

stance_debugger *stn_debugger_create(const stance_debugger_desc *desc,
                                     const stance_allocator *allocator) {
    if (!desc || !desc->trace.write || !(desc->options.rewind_seconds >= 0)) {
        (void)stn_fault(NULL, STANCE_BAD_ARGUMENT,
                        "a debugger needs a sink for its trace, and no negative seconds");
        return NULL;
    }
    stance_debugger *debugger = stn_allocate(allocator, 1, sizeof *debugger);
    if (!debugger)
        return NULL;
    debugger->desc = *desc;
    debugger->allocator = *allocator;
    debugger->journal.settings.allocator = &debugger->allocator;
    debugger->journal.lines.allocator = &debugger->allocator;
    debugger->speed = 1;
    stance_debug_options *options = &debugger->desc.options;
    if (options->rewind_seconds == 0)
        options->rewind_seconds = DEBUG_REWIND_SECONDS;
    if (options->rewind_bytes == 0)
        options->rewind_bytes = DEBUG_REWIND_BYTES;
    debugger->listener =
        (stn_trace_listener){stn_break_on_notice, stn_break_on_rule, debugger,
                             options->most_targets ? options->most_targets : DEBUG_MOST_TARGETS};
    return debugger;
}

static bool debugger_allows_tick(void *data) {
    stance_debugger *debugger = data;
    bool runs = debugger->granted || stn_debugger_decide(debugger);
    debugger->granted = false;
    return runs;
}

static void debugger_after_tick(void *data) {
    stance_debugger *debugger = data;
    stn_debugger_end_tick(debugger, stn_stage_step(debugger->stage));
}

static void debugger_hears_command(void *data, const stn_command *command) {
    if (command->kind == STN_COMMAND_INPUT)
        stn_journal_add(data, command->target,
                        STANCE_NAMES(command->number == STN_INPUT_RELEASE ? "release" : "press",
                                     command->name));
}

static void debugger_jumped(void *data) {
    stance_debugger *debugger = data;
    stn_debugger_forget_future(debugger, debugger->stage->world.ticks);
}

static void debugger_hears_report(void *data, const stance_report *report) {
    if (report->kind != STANCE_REPORT_RELOADED)
        return;
    stn_debugger_clear_checkpoints(data);
    stn_debugger_forget_conditions(data);
}

static void free_debugger(void *data);

/* Hearing reports slows a stage, so that waits until someone watches. */
#define DEBUGGER_HOOK_CALLS                                                                        \
    .allows_tick = debugger_allows_tick, .paces = stn_debugger_pace,                               \
    .after_tick = debugger_after_tick, .command_starts = debugger_hears_command,                   \
    .jumped = debugger_jumped, .closing = free_debugger

static const stn_hook_calls unwatched_hook_calls = {DEBUGGER_HOOK_CALLS};
static const stn_hook_calls watched_hook_calls = {DEBUGGER_HOOK_CALLS,
                                                  .report = debugger_hears_report};

/* It goes after its trace's hook, so that it may close that one from its own. */
static void rehook_debugger(stance_debugger *debugger) {
    if (!debugger->stage)
        return;
    stn_hooks_detach(&debugger->stage->hooks, &debugger->hook);
    stn_hooks_attach(&debugger->stage->hooks, &debugger->hook,
                     debugger->trace ? &watched_hook_calls : &unwatched_hook_calls, debugger);
}

stance_debugger *stance_debug_stage(stance_stage *stage, const stance_debugger_desc *desc) {
    if (!stn_stage_check_idle(stage, "debug").ok)
        return NULL;
    if (stn_hooks_find(&stage->hooks, &unwatched_hook_calls) ||
        stn_hooks_find(&stage->hooks, &watched_hook_calls)) {
        stn_set_error("the stage has a debugger already");
        return NULL;
    }
    stance_debugger *debugger = stn_debugger_create(desc, stn_stage_allocator(stage));
    if (!debugger)
        return NULL;
    debugger->stage = stage;
    stn_hooks_attach(&stage->hooks, &debugger->hook, &unwatched_hook_calls, debugger);
    return debugger;
}

static void let_game_go(stance_debugger *debugger) {
    stn_debugger_clear_breakpoints(debugger);
    stn_debugger_set_paused(debugger, false);
    debugger->speed = 1;
}

static void stop_watching(stance_debugger *debugger) {
    let_game_go(debugger);
    stn_debugger_clear_checkpoints(debugger);
    if (!debugger->trace)
        return;
    if (debugger->stage)
        stn_hooks_detach(&debugger->stage->hooks, &debugger->trace->hook);
    (void)stn_trace_destroy(debugger->trace);
    debugger->trace = NULL;
    rehook_debugger(debugger);
}

stance_result stance_debugger_watch(stance_debugger *debugger, bool watched) {
    STN_TRY(stn_debugger_check(debugger));
    if (!watched)
        stop_watching(debugger);
    if (!watched || debugger->trace)
        return stn_ok();
    stance_trace_desc desc = {.sink = debugger->desc.trace, .poses = DEBUG_POSES};
    debugger->trace = debugger->stage
                          ? stn_trace_join_stage(debugger->stage, &desc, &debugger->listener)
                          : stn_debugger_trace_machines(debugger, &desc);
    if (!debugger->trace)
        return stn_failure(STANCE_IO_ERROR);
    rehook_debugger(debugger);
    stn_debugger_take_checkpoint(debugger);
    return stn_ok();
}

stance_result stance_debugger_restate(stance_debugger *debugger) {
    STN_TRY(stn_debugger_check(debugger));
    stance_trace *trace = debugger->trace;
    if (!trace)
        return stn_ok();
    stn_trace_restate(trace);
    return stance_trace_flush(trace);
}

stance_result stance_debugger_let_go(stance_debugger *debugger) {
    if (!debugger)
        return stn_debugger_check(debugger);
    let_game_go(debugger);
    return stn_ok();
}

uint64_t stance_debugger_ticks(const stance_debugger *debugger) {
    if (!debugger)
        return 0;
    return debugger->stage ? debugger->stage->world.ticks : debugger->ticks;
}

static void free_debugger(void *data) {
    stance_debugger *debugger = data;
    stop_watching(debugger);
    if (debugger->stage)
        stn_hooks_detach(&debugger->stage->hooks, &debugger->hook);
    stn_debugger_drop_machines(debugger);
    stance_debugger_desc desc = debugger->desc;
    stance_allocator allocator = debugger->allocator;
    stn_writer_release(&debugger->journal.settings);
    stn_writer_release(&debugger->journal.lines);
    stn_release(&allocator, debugger->journal.steps);
    stn_release(&allocator, debugger->checkpoints.items);
    stn_release(&allocator, debugger);
    if (desc.on_close)
        desc.on_close(desc.data);
}

stance_result stance_debugger_close(stance_debugger *debugger) {
    if (!debugger)
        return stn_ok();
    STN_TRY(stn_debugger_check(debugger));
    if (debugger->commanding)
        return stn_fault(NULL, STANCE_REENTRANT, "a debugger cannot be closed while it polls");
    free_debugger(debugger);
    return stn_ok();
}
