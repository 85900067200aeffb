/* A trace's life, and its frames. */
#include "stage/trace.h"

stance_trace *stn_trace_create(const stance_allocator *allocator, const stn_faults *faults,
                               const stance_trace_desc *desc) {
    if (!desc || !desc->path == !desc->sink.write) {
        (void)stn_fault(faults, STANCE_BAD_ARGUMENT, "a trace needs either a path or a sink");
        return NULL;
    }
    stance_trace *trace = stn_allocate(allocator, 1, sizeof *trace);
    if (!trace)
        return NULL;
    trace->allocator = *allocator;
    trace->scratch.allocator = &trace->allocator;
    trace->chosen_only = desc->chosen_only;
    trace->step = -1;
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

stn_troupe *stn_trace_troupe(stance_trace *trace, stn_store *store) {
    if (trace->failure)
        return NULL;
    for (uint32_t i = 0; i < trace->troupe_count; i++)
        if (trace->troupes[i]->store == store)
            return trace->troupes[i];
    stn_troupe *troupe = NULL;
    if (stn_reserve(&trace->allocator, &trace->troupes, &trace->troupe_capacity,
                    (size_t)trace->troupe_count + 1, sizeof(stn_troupe *)))
        troupe = stn_allocate(&trace->allocator, 1, sizeof *troupe);
    if (troupe) {
        *troupe = (stn_troupe){.trace = trace, .store = store, .index = trace->troupe_count};
        trace->troupes[trace->troupe_count++] = troupe;
        stn_observer observer = stn_troupe_observer(troupe, STN_EVERY_ROW);
        if (trace->chosen_only || stn_store_add_observer(store, &observer))
            return troupe;
    }
    stn_trace_fail(trace, STANCE_OUT_OF_MEMORY);
    return NULL;
}

stn_actor *stn_trace_next_actor(const stance_trace *trace, const stn_troupe *troupe, uint32_t row) {
    for (uint32_t i = troupe ? troupe->index : 0; i < trace->troupe_count; i++, row = 0)
        for (troupe = trace->troupes[i]; row < troupe->actor_capacity; row++)
            if (troupe->actors[row])
                return troupe->actors[row];
    return NULL;
}

static void close_trace_frame(stance_trace *trace, bool ticked) {
    STN_TRACE_PUT(trace, ticked ? STN_TRACE_TICK : STN_TRACE_CALLS, {trace->tick});
    trace->tick += ticked;
    trace->selected = NULL;
    trace->frame_has_records = trace->frame_has_news = false;
}

static void end_troupe_frame(stn_troupe *troupe, bool ticked) {
    stn_troupe_keep_up(troupe);
    for (uint32_t row = 0; row < troupe->actor_capacity && !troupe->trace->failure; row++)
        if (troupe->actors[row])
            stn_actor_end_frame(troupe->actors[row], ticked);
}

void stn_trace_end_frame(stance_trace *trace, double step) {
    bool ticked = step >= 0;
    for (uint32_t i = 0; i < trace->troupe_count; i++)
        end_troupe_frame(trace->troupes[i], ticked);
    if (trace->failure)
        return;
    if (ticked && step != trace->step) {
        STN_TRACE_PUT(trace, STN_TRACE_STEP, {.real = step});
        trace->step = step;
    }
    close_trace_frame(trace, ticked);
    if (stn_trace_turn_ring(trace, ticked)) {
        trace->step = -1;
        for (uint32_t i = 0; i < trace->chart_count; i++)
            trace->charts[i].written = false;
        STN_EACH_ACTOR(actor, trace)
            stn_actor_introduce(actor);
    }
    stn_trace_send(trace);
}

static void free_trace_actors(stn_troupe *troupe) {
    for (uint32_t row = 0; row < troupe->actor_capacity; row++)
        if (troupe->actors[row])
            stn_actor_free(troupe->actors[row]);
}

void stn_trace_jump(stance_trace *trace, const char *why, uint64_t tick) {
    if (trace->failure)
        return;
    if (trace->frame_has_news) {
        STN_EACH_ACTOR(actor, trace)
            stn_actor_write_trials(actor);
        close_trace_frame(trace, false);
    }
    trace->tick = tick;
    STN_TRACE_PUT(trace, STN_TRACE_JUMP, {.text = why});
    STN_EACH_ACTOR(actor, trace)
        STN_ACTOR_PUT(actor, STN_TRACE_GONE, {STN_TRACE_REPLACED});
    for (uint32_t i = 0; i < trace->troupe_count; i++)
        free_trace_actors(trace->troupes[i]);
}

static stance_result trace_outcome(const stance_trace *trace) {
    return trace->failure ? stn_refuse(trace->failure, "%s", trace->failure_text) : stn_ok();
}

stance_result stn_trace_destroy(stance_trace *trace) {
    if (trace->frame_has_news || (trace->frame_has_records && !trace->output.part_ticks))
        stn_trace_end_frame(trace, -1);
    stn_trace_close_output(trace);
    for (uint32_t i = 0; i < trace->troupe_count; i++) {
        stn_troupe *troupe = trace->troupes[i];
        stn_observer observer = stn_troupe_observer(troupe, STN_EVERY_ROW);
        stn_store_remove_observer(troupe->store, &observer);
        free_trace_actors(troupe);
        stn_troupe_forget(troupe);
        stn_release(&trace->allocator, troupe->actors);
        stn_release(&trace->allocator, troupe);
    }
    stance_result outcome = trace_outcome(trace);
    stance_allocator allocator = trace->allocator;
    stn_writer_release(&trace->scratch);
    stn_release(&allocator, trace->troupes);
    stn_release(&allocator, trace->charts);
    stn_release(&allocator, trace->spare_numbers);
    stn_release(&allocator, trace->chosen);
    stn_release(&allocator, trace);
    return outcome;
}

stance_trace *stance_trace_machine(stance_machine *machine, const stance_trace_desc *desc) {
    stn_store *store = machine ? stn_machine_store(machine) : NULL;
    if (!store || store->host || (desc && desc->chosen_only)) {
        (void)stn_fault(store ? &store->faults : NULL, STANCE_BAD_ARGUMENT, "%s",
                        !store        ? "the machine is null"
                        : store->host ? "a target is traced through its stage"
                                      : "a lone machine has no targets to choose from");
        return NULL;
    }
    if (store->frames) {
        (void)stn_fault(&store->faults, STANCE_REENTRANT, "a trace cannot start in a callback");
        return NULL;
    }
    for (uint32_t i = 0; i < store->observer_count; i++) {
        if (store->observers[i].pulse) {
            stn_set_error("the machine is being traced already");
            return NULL;
        }
    }
    stance_trace *trace = stn_trace_create(&store->allocator, &store->faults, desc);
    if (!trace)
        return NULL;
    trace->tick = store->ticks;
    stn_troupe_add_actor(stn_trace_troupe(trace, store), 0);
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
    } else if (trace->troupes[0]->store->frames) {
        return stn_fault(&trace->troupes[0]->store->faults, STANCE_REENTRANT,
                         "a trace cannot be closed in a callback");
    }
    return stn_trace_destroy(trace);
}
