/* A trace's life, and its frames. */
#include "trace/trace.h"

#include "machine/frame.h"
#include "machine/store/observers.h"
#include "trace/charts.h"
#include "trace/notices.h"
#include "trace/output.h"
#include "trace/stage.h"
#include "trace/targets.h"

stance_trace *stn_trace_create(stance_stage *stage, const stance_allocator *allocator,
                               const stn_faults *faults, const stance_trace_desc *desc,
                               const stn_trace_listener *listener) {
    if (!desc || !desc->path == !desc->sink.write) {
        (void)stn_fault(faults, STANCE_BAD_ARGUMENT, "a trace needs either a path or a sink");
        return NULL;
    }
    stance_trace *trace = stn_allocate(allocator, 1, sizeof *trace);
    if (!trace)
        return NULL;
    trace->stage = stage;
    trace->allocator = *allocator;
    trace->scratch.allocator = &trace->allocator;
    trace->chosen_only = desc->chosen_only;
    trace->most_poses = desc->poses;
    trace->listener = listener;
    trace->step = trace->seconds = -1;
    stance_result opened = stn_trace_open_output(trace, desc);
    if (!opened.ok)
        stn_trace_fail(trace, opened.status);
    return stn_trace_finish_start(trace);
}

stance_trace *stn_trace_finish_start(stance_trace *trace) {
    stn_trace_send(trace);
    if (!trace->failure)
        return trace;
    stn_trace_destroy(trace);
    return NULL;
}

stn_traced_group *stn_trace_traced_group(stance_trace *trace, stn_store *store) {
    if (trace->failure)
        return NULL;
    for (uint32_t i = 0; i < trace->group_count; i++)
        if (trace->groups[i]->store == store)
            return trace->groups[i];
    stn_traced_group *group = NULL;
    if (stn_reserve(&trace->allocator, &trace->groups, &trace->group_capacity,
                    (size_t)trace->group_count + 1, sizeof(stn_traced_group *)))
        group = stn_allocate(&trace->allocator, 1, sizeof *group);
    if (group) {
        *group = (stn_traced_group){.trace = trace, .store = store, .index = trace->group_count};
        trace->groups[trace->group_count++] = group;
        stn_observer observer = stn_traced_group_observer(group, STN_EVERY_ROW);
        if (trace->chosen_only || stn_store_add_observer(store, &observer))
            return group;
    }
    stn_trace_fail(trace, STANCE_OUT_OF_MEMORY);
    return NULL;
}

stn_traced_target *stn_trace_next_traced_target(const stance_trace *trace,
                                                const stn_traced_group *group, uint32_t row) {
    for (uint32_t i = group ? group->index : 0; i < trace->group_count; i++, row = 0)
        for (group = trace->groups[i]; row < group->target_capacity; row++)
            if (group->targets[row])
                return group->targets[row];
    return NULL;
}

static void close_trace_frame(stance_trace *trace, bool ticked) {
    STN_TRACE_PUT(trace, ticked ? STN_TRACE_TICK : STN_TRACE_CALLS, {trace->tick});
    trace->tick += ticked;
    trace->selected = NULL;
    trace->frame_has_records = trace->frame_has_news = false;
}

static void end_group_frame(stn_traced_group *group, double step) {
    stn_traced_group_keep_up(group);
    for (uint32_t row = 0; row < group->target_capacity && !group->trace->failure; row++)
        if (group->targets[row])
            stn_traced_target_end_frame(group->targets[row], step);
}

/* A lone machine keeps no total of its steps, so those before the trace count as its first. */
static void pass_trace_time(stance_trace *trace, double step) {
    if (trace->stage || trace->seconds < 0)
        trace->seconds = (double)trace->tick * step;
    if (trace->step < 0 && (trace->seconds > 0 || trace->has_jumped))
        STN_TRACE_PUT(trace, STN_TRACE_TIME, {.real = trace->seconds});
    if (step != trace->step)
        STN_TRACE_PUT(trace, STN_TRACE_STEP, {.real = step});
    trace->step = step;
    trace->seconds += step;
}

void stn_trace_restate(stance_trace *trace) {
    trace->step = -1;
    for (uint32_t i = 0; i < trace->chart_count; i++)
        trace->charts[i].written = false;
    STN_EACH_TRACED_TARGET(traced, trace)
        stn_traced_target_introduce(traced);
    if (trace->stage)
        stn_trace_introduce_contacts(trace);
}

void stn_trace_end_frame(stance_trace *trace, double step) {
    bool ticked = step >= 0;
    for (uint32_t i = 0; i < trace->group_count; i++)
        end_group_frame(trace->groups[i], step);
    if (trace->failure)
        return;
    if (ticked)
        pass_trace_time(trace, step);
    close_trace_frame(trace, ticked);
    if (stn_trace_turn_ring(trace, ticked))
        stn_trace_restate(trace);
    stn_trace_send(trace);
}

static void free_trace_targets(stn_traced_group *group) {
    for (uint32_t row = 0; row < group->target_capacity; row++)
        if (group->targets[row])
            stn_traced_target_free(group->targets[row]);
}

void stn_trace_jump(stance_trace *trace, const char *why, uint64_t tick) {
    if (trace->failure)
        return;
    if (trace->frame_has_news) {
        STN_EACH_TRACED_TARGET(traced, trace)
            stn_traced_target_write_trials(traced);
        close_trace_frame(trace, false);
    }
    if (trace->step >= 0)
        trace->seconds += ((double)tick - (double)trace->tick) * trace->step;
    trace->tick = tick;
    trace->step = -1;
    trace->has_jumped = true;
    STN_TRACE_PUT(trace, STN_TRACE_JUMP, {.text = why});
    STN_EACH_TRACED_TARGET(traced, trace)
        STN_TRACED_TARGET_PUT(traced, STN_TRACE_GONE, {STN_TRACE_REPLACED});
    for (uint32_t i = 0; i < trace->group_count; i++)
        free_trace_targets(trace->groups[i]);
}

static void free_traced_group(stn_traced_group *group) {
    const stance_allocator *allocator = &group->trace->allocator;
    stn_observer observer = stn_traced_group_observer(group, STN_EVERY_ROW);
    stn_store_remove_observer(group->store, &observer);
    free_trace_targets(group);
    stn_traced_group_forget(group);
    stn_release(allocator, group->targets);
    stn_release(allocator, group);
}

void stn_trace_drop_store(stance_trace *trace, const stn_store *store) {
    for (uint32_t i = 0; i < trace->group_count; i++) {
        stn_traced_group *group = trace->groups[i];
        if (group->store != store)
            continue;
        if (group->target_capacity > 0 && group->targets[0])
            stn_traced_target_retire(group->targets[0], STN_TRACE_REMOVED);
        trace->groups[i] = trace->groups[--trace->group_count];
        trace->groups[i]->index = i;
        free_traced_group(group);
        return;
    }
}

static stance_result trace_outcome(const stance_trace *trace) {
    return trace->failure ? stn_refuse(trace->failure, "%s", trace->failure_text) : stn_ok();
}

stance_result stn_trace_destroy(stance_trace *trace) {
    if (trace->frame_has_news || (trace->frame_has_records && !trace->output.part_ticks))
        stn_trace_end_frame(trace, -1);
    stn_trace_close_output(trace);
    for (uint32_t i = 0; i < trace->group_count; i++)
        free_traced_group(trace->groups[i]);
    stance_result outcome = trace_outcome(trace);
    stance_allocator allocator = trace->allocator;
    stn_writer_release(&trace->scratch);
    stn_release(&allocator, trace->groups);
    stn_release(&allocator, trace->charts);
    stn_release(&allocator, trace->spare_numbers);
    stn_release(&allocator, trace->chosen);
    stn_release(&allocator, trace->joints);
    stn_release(&allocator, trace);
    return outcome;
}

stance_trace *stance_trace_machine(stance_machine *machine, const stance_trace_desc *desc) {
    if (!machine) {
        (void)stn_fault(NULL, STANCE_BAD_ARGUMENT, "the machine is null");
        return NULL;
    }
    stn_store *store = stn_machine_store(machine);
    if (store->host || (desc && desc->chosen_only)) {
        (void)stn_fault(&store->faults, STANCE_BAD_ARGUMENT, "%s",
                        store->host ? "a target is traced through its stage"
                                    : "a lone machine has no targets to choose from");
        return NULL;
    }
    if (store->frames) {
        (void)stn_fault(&store->faults, STANCE_REENTRANT, "a trace cannot start in a callback");
        return NULL;
    }
    STN_EACH_OBSERVER(observer, store, 0) {
        if (observer->pulse && observer->verdict) {
            stn_set_error("the machine is being traced already");
            return NULL;
        }
    }
    /* The sink may be called before the trace knows its machine. */
    stn_frame frame;
    stn_frame_open(&frame, store, 0, machine);
    stance_trace *trace = stn_trace_create(NULL, &store->allocator, &store->faults, desc, NULL);
    stn_frame_leave(&frame, &frame);
    if (!trace)
        return NULL;
    trace->tick = store->ticks;
    stn_traced_group_add_traced_target(stn_trace_traced_group(trace, store), 0);
    return stn_trace_finish_start(trace);
}

stance_result stance_trace_flush(stance_trace *trace) {
    if (!trace)
        return stn_fault(NULL, STANCE_BAD_ARGUMENT, "the trace is null");
    stn_trace_send(trace);
    stn_trace_write_ring(trace);
    return trace_outcome(trace);
}

stance_result stance_trace_close(stance_trace *trace) {
    if (!trace)
        return stn_ok();
    if (trace->stage) {
        stance_result left = stn_trace_leave_stage(trace);
        if (!left.ok)
            return left;
    } else if (trace->groups[0]->store->frames) {
        return stn_fault(&trace->groups[0]->store->faults, STANCE_REENTRANT,
                         "a trace cannot be closed in a callback");
    }
    return stn_trace_destroy(trace);
}
