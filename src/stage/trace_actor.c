/* One traced machine: its coming and going, and what is looked at as each frame ends. */
#include "stage/trace.h"

#include "base/text.h"
#include "machine/notes.h"

#include <math.h>
#include <string.h>

/* A large stage passes its records on during a tick too, to keep few in memory. */
enum { TRACE_SEND_BYTES = 1 << 16 };

void stn_actor_put(stn_actor *actor, stn_trace_kind kind, const stn_trace_field *fields) {
    stance_trace *trace = actor->troupe->trace;
    if (trace->selected != actor) {
        if (stn_trace_writer(trace)->size > TRACE_SEND_BYTES)
            stn_trace_send(trace);
        STN_TRACE_PUT(trace, STN_TRACE_SELECT, {actor->number});
        trace->selected = actor;
        trace->frame_has_records = true;
    }
    stn_trace_write_record(stn_trace_writer(trace), kind, fields);
}

void stn_actor_read_gauge(stn_actor *actor, uint32_t gauge, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    if (actor->readings[gauge] == bits)
        return;
    actor->readings[gauge] = bits;
    if (fabs(value) < 0x1p52 && value == (double)(int64_t)value)
        STN_ACTOR_PUT(actor, STN_TRACE_INTEGER, {actor->turn}, {gauge},
                      {.integer = (int64_t)value});
    else
        STN_ACTOR_PUT(actor, STN_TRACE_REAL, {actor->turn}, {gauge}, {.real = value});
}

void stn_actor_read_variables(stn_actor *actor) {
    const stn_store *store = actor->troupe->store;
    for (uint32_t i = 0; i < store->chart->variable_count; i++)
        stn_actor_read_gauge(actor, i, stn_store_get(store, actor->row, i + 1));
}

/* True if it has changed. */
static bool follow_actor_pace(stn_actor *actor) {
    const stn_store *store = actor->troupe->store;
    const stn_row *row = stn_store_row(store, actor->row);
    bool paused = row->flags & STN_ROW_PAUSED;
    double scale = stn_row_has(row, STN_NOTE_SCALE) ? stn_store_scale(store, actor->row) : 1;
    if (paused == actor->paused && scale == actor->scale)
        return false;
    actor->paused = paused;
    actor->scale = scale;
    STN_ACTOR_PUT(actor, STN_TRACE_PACE, {.real = scale}, {paused});
    return true;
}

static void write_actor_clocks(stn_actor *actor, stn_trace_kind kind, uint32_t most_updates) {
    const stn_store *store = actor->troupe->store;
    for (uint32_t slot = 0; slot < store->width; slot++) {
        stance_state_id state = stn_store_row(store, actor->row)->slots[slot].state;
        uint32_t updates = state ? stn_store_updates(store, actor->row, slot) : 0;
        if (state && updates <= most_updates)
            STN_ACTOR_PUT(actor, kind, {state}, {updates},
                          {.real = stn_store_seconds(store, actor->row, slot)});
    }
}

static void write_actor_identity(stn_actor *actor) {
    stance_trace *trace = actor->troupe->trace;
    const char *kind = actor->troupe->chart->name;
    const char *name = trace->stage ? stance_target_name(trace->stage, actor->target) : kind;
    char numbered[STANCE_MAX_NAME + 16];
    if (trace->stage && !*name) {
        size_t length = stn_text_copy(numbered, STANCE_MAX_NAME, *kind ? kind : "Target");
        (void)snprintf(numbered + length, sizeof numbered - length, " %ld", (long)actor->target);
        name = numbered;
    }
    STN_TRACE_PUT(trace, STN_TRACE_TARGET, {actor->number}, {.integer = actor->target},
                  {actor->troupe->number}, {.text = *name ? name : "Machine"});
    trace->selected = actor;
    trace->frame_has_records = true;
}

void stn_actor_introduce(stn_actor *actor) {
    stn_troupe *troupe = actor->troupe;
    const stn_store *store = troupe->store;
    actor->turn = actor->trial_count = actor->fade_count = 0;
    actor->trials_differ = actor->paused = false;
    actor->scale = 1;
    /* No value has these bits, so each is written when next read. */
    memset(actor->readings, 0xff, troupe->gauge_count * sizeof *actor->readings);

    stn_troupe_present(troupe);
    write_actor_identity(actor);
    follow_actor_pace(actor);
    write_actor_clocks(actor, STN_TRACE_ACTIVE, UINT32_MAX);
    STN_EACH_NOTE(lock, store, actor->row, STN_NOTE_LOCK)
        STN_ACTOR_PUT(actor, STN_TRACE_LOCKED, {lock->state}, {.text = stn_note_name(store, lock)});
    STN_EACH_NOTE(request, store, actor->row, STN_NOTE_QUEUE)
        STN_ACTOR_PUT(actor, STN_TRACE_QUEUED, {request->state}, {0});
    stn_actor_read_variables(actor);
    if (troupe->trace->stage)
        stn_actor_introduce_on_stage(actor);
}

/* Numbers are used again, so that they stay short. There is always room to give one back. */
static bool take_actor_number(stance_trace *trace, uint32_t *number) {
    if (!stn_reserve(&trace->allocator, &trace->spare_numbers, &trace->spare_capacity,
                     (size_t)trace->actor_numbers + 1, sizeof *number))
        return false;
    *number =
        trace->spare_count ? trace->spare_numbers[--trace->spare_count] : trace->actor_numbers++;
    return true;
}

static void make_actor(stn_troupe *troupe, uint32_t row) {
    stance_trace *trace = troupe->trace;
    stn_observer observer = stn_troupe_observer(troupe, row);
    stn_actor *actor = NULL;
    uint32_t number;
    if (stn_reserve(&trace->allocator, &troupe->actors, &troupe->actor_capacity, (size_t)row + 1,
                    sizeof(stn_actor *)) &&
        take_actor_number(trace, &number))
        actor = stn_allocate(&trace->allocator, 1,
                             sizeof *actor + troupe->gauge_count * sizeof *actor->readings);
    if (!actor || (trace->chosen_only && !stn_store_add_observer(troupe->store, &observer))) {
        stn_release(&trace->allocator, actor);
        stn_trace_fail(trace, STANCE_OUT_OF_MEMORY);
        return;
    }
    actor->troupe = troupe;
    actor->row = row;
    actor->number = number;
    actor->target = trace->stage ? stn_store_row(troupe->store, row)->id : 0;
    troupe->actors[row] = actor;
    stn_actor_introduce(actor);
}

void stn_actor_free(stn_actor *actor) {
    stn_troupe *troupe = actor->troupe;
    stance_trace *trace = troupe->trace;
    stn_observer observer = stn_troupe_observer(troupe, actor->row);
    if (trace->chosen_only)
        stn_store_remove_observer(troupe->store, &observer);
    if (trace->selected == actor)
        trace->selected = NULL;
    trace->spare_numbers[trace->spare_count++] = actor->number;
    troupe->actors[actor->row] = NULL;
    stn_release(&trace->allocator, actor->trials);
    stn_release(&trace->allocator, actor->fades);
    stn_release(&trace->allocator, actor);
}

void stn_actor_retire(stn_actor *actor, stn_trace_parting parting) {
    stn_actor_write_trials(actor);
    STN_ACTOR_PUT(actor, STN_TRACE_GONE, {parting});
    stn_actor_free(actor);
}

static bool actor_is_gone(const stn_actor *actor) {
    const stn_row *row = stn_store_row(actor->troupe->store, actor->row);
    return actor->target && (row->flags & STN_ROW_FREE || row->id != actor->target);
}

/* Its observer stays as it is, since the machine may be going through its observers. */
static void refit_actor(stn_actor *actor) {
    stn_troupe *troupe = actor->troupe;
    stance_trace *trace = troupe->trace;
    stn_actor *fitted = stn_allocate(&trace->allocator, 1,
                                     sizeof *actor + troupe->gauge_count * sizeof *actor->readings);
    if (!fitted) {
        stn_trace_fail(trace, STANCE_OUT_OF_MEMORY);
        return;
    }
    memcpy(fitted, actor, sizeof *actor);
    troupe->actors[actor->row] = fitted;
    stn_release(&trace->allocator, actor);
    stn_actor_introduce(fitted);
}

void stn_troupe_keep_up(stn_troupe *troupe) {
    const stance_chart *chart = troupe->store->chart;
    if (troupe->trace->failure || (troupe->chart == chart && troupe->revision == chart->revision))
        return;
    uint32_t number = troupe->number;
    if (!stn_troupe_study(troupe))
        stn_trace_fail(troupe->trace, STANCE_OUT_OF_MEMORY);
    for (uint32_t row = 0; row < troupe->actor_capacity && number != troupe->number; row++) {
        stn_actor *actor = troupe->trace->failure ? NULL : troupe->actors[row];
        if (actor && actor_is_gone(actor))
            stn_actor_retire(actor, STN_TRACE_REMOVED);
        else if (actor)
            refit_actor(actor);
    }
}

void stn_troupe_add_actor(stn_troupe *troupe, uint32_t row) {
    if (!troupe)
        return;
    if (row < troupe->actor_capacity && troupe->actors[row])
        stn_actor_retire(troupe->actors[row], STN_TRACE_REMOVED);
    stn_troupe_keep_up(troupe);
    if (!troupe->trace->failure)
        make_actor(troupe, row);
}

void stn_actor_write_trials(stn_actor *actor) {
    if (actor->trials_differ || actor->turn != actor->trial_count) {
        stn_writer *list = &actor->troupe->trace->scratch;
        list->size = 0;
        for (uint32_t turn = 0; turn < actor->turn; turn++) {
            stn_write_uint(list, actor->trials[turn].rule);
            stn_write_uint(list, actor->trials[turn].source);
            stn_write_uint(list, actor->trials[turn].outcome);
        }
        if (list->failed)
            stn_trace_fail(actor->troupe->trace, STANCE_OUT_OF_MEMORY);
        STN_ACTOR_PUT(actor, STN_TRACE_VERDICTS, {.block = {list->bytes, list->size}});
    }
    actor->trial_count = actor->turn;
    actor->turn = 0;
    actor->trials_differ = false;
}

void stn_actor_end_frame(stn_actor *actor, bool ticked) {
    if (actor_is_gone(actor)) {
        stn_actor_retire(actor, STN_TRACE_REMOVED);
        return;
    }
    stn_actor_read_variables(actor);
    stn_actor_write_trials(actor);
    /* A reader takes it that a state entered in a tick has had that tick's update. */
    if (follow_actor_pace(actor))
        write_actor_clocks(actor, STN_TRACE_CLOCK, UINT32_MAX);
    else if (actor->entered && ticked)
        write_actor_clocks(actor, STN_TRACE_CLOCK, 0);
    actor->entered = false;
    if (actor->target)
        stn_actor_follow_clips(actor);
}
