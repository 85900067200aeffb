/* What a trace hears from the machines. */
#include "trace/notices.h"

#include "trace/clauses.h"
#include "trace/guards.h"
#include "trace/output.h"
#include "trace/targets.h"

/* NULL for a machine that is not traced. */
static stn_traced_target *target_of_machine(stn_traced_group *group,
                                            const stance_machine *machine) {
    if (STN_UNLIKELY(group->chart != group->store->chart ||
                     group->revision != group->chart->revision))
        stn_traced_group_keep_up(group);
    uint32_t row = stn_machine_row(machine);
    if (group->trace->failure || row >= group->target_capacity)
        return NULL;
    group->trace->frame_has_news = true;
    return group->targets[row];
}

static bool rule_shows_change(const stance_chart *chart, const stance_transition *change) {
    const stn_rule *rule = change->rule ? chart->rules[change->rule - 1] : NULL;
    for (uint32_t i = 0; rule && i < rule->target_count; i++)
        if (rule->targets[i] == change->target_id)
            return true;
    return false;
}

/* Of its values, the first `count` are written, and any others up to the last that is not 0. */
static void trace_carried(stn_traced_target *traced, int32_t other, const double *values,
                          uint32_t count) {
    for (uint32_t i = count; i < STANCE_MAX_VALUES; i++)
        count = values[i] != 0 ? i + 1 : count;
    if (count == 0 && other == 0)
        return;
    stn_writer *list = &traced->group->trace->scratch;
    list->size = 0;
    for (uint32_t i = 0; i < count; i++)
        stn_write_double(list, values[i]);
    STN_TRACED_TARGET_PUT(traced, STN_TRACE_CARRIES, {.integer = other},
                          {.block = {list->bytes, list->size}});
}

/* A change is written with its first enter, by when an exit callback can no longer redirect it. */
static void announce_traced_change(stn_traced_target *traced, const stance_transition *change) {
    if (!change || (traced->announced && traced->announced_rule == change->rule &&
                    traced->announced_target == change->target_id))
        return;
    traced->announced = true;
    traced->announced_rule = change->rule;
    traced->announced_target = change->target_id;
    bool off_chart =
        change->source_id && change->target_id && !rule_shows_change(traced->group->chart, change);
    uint32_t flags =
        (change->force ? STN_TRACE_FORCED : 0U) | (off_chart ? STN_TRACE_OFF_CHART : 0U);
    STN_TRACED_TARGET_PUT(traced, STN_TRACE_CHANGE, {traced->group->number}, {change->cause},
                          {change->rule}, {change->source_id}, {change->target_id}, {flags});
    trace_carried(traced, 0, change->values,
                  traced->group->chart->states[change->target_id]->values.count);
}

static void trace_exit(stn_traced_target *traced, const stance_notice *notice) {
    if (notice->transition && notice->transition->cause == STANCE_CAUSE_STOP)
        announce_traced_change(traced, notice->transition);
    else
        traced->announced = false;
    STN_TRACED_TARGET_PUT(traced, STN_TRACE_EXIT, {traced->turn}, {notice->state});
}

static void trace_notice(const stance_machine *machine, const stance_notice *notice, void *data) {
    stn_traced_target *traced = target_of_machine(data, machine);
    if (!traced)
        return;
    const stn_trace_listener *listener = traced->group->trace->listener;
    if (listener)
        listener->noticed(listener->data, traced, notice);
    const stance_event *event = stance_machine_event(machine);
    stn_trace_field state = {notice->state};
    stn_trace_field text = {.text = notice->text};
    stn_trace_field status = {.text = stance_status_name(notice->status)};
    switch (notice->kind) {
    case STANCE_NOTICE_EXIT:
        trace_exit(traced, notice);
        break;
    case STANCE_NOTICE_ENTER:
        announce_traced_change(traced, notice->transition);
        traced->entered = true;
        STN_TRACED_TARGET_PUT(traced, STN_TRACE_ENTER, {traced->turn}, state);
        break;
    case STANCE_NOTICE_REFUSED:
        stn_traced_target_read_variables(traced); /* as a guard saw them */
        STN_TRACED_TARGET_PUT(traced, STN_TRACE_REFUSED, state, {notice->rule}, status, text);
        break;
    case STANCE_NOTICE_QUEUED:
        STN_TRACED_TARGET_PUT(traced, STN_TRACE_QUEUED, state, {notice->rule});
        break;
    case STANCE_NOTICE_DEQUEUED:
        STN_TRACED_TARGET_PUT(traced, STN_TRACE_DEQUEUED, state, text);
        break;
    case STANCE_NOTICE_LOCKED:
        STN_TRACED_TARGET_PUT(traced, STN_TRACE_LOCKED, state, text);
        break;
    case STANCE_NOTICE_UNLOCKED:
        STN_TRACED_TARGET_PUT(traced, STN_TRACE_UNLOCKED, state, text);
        break;
    case STANCE_NOTICE_EVENT:
        STN_TRACED_TARGET_PUT(traced, STN_TRACE_EVENT, {traced->turn}, text);
        if (event)
            trace_carried(traced, event->other, event->values, 0);
        break;
    case STANCE_NOTICE_PRINT:
        STN_TRACED_TARGET_PUT(traced, STN_TRACE_PRINT, text);
        break;
    case STANCE_NOTICE_FAULT:
        STN_TRACED_TARGET_PUT(traced, STN_TRACE_FAULT, status, text);
        stn_trace_send(traced->group->trace); /* the fault handler may end the program */
        break;
    }
}

static void trace_verdict(const stance_machine *machine, const stn_rule *rule,
                          stance_state_id source, stn_verdict verdict, void *data) {
    stn_traced_target *traced = target_of_machine(data, machine);
    if (!traced || traced->turn == STN_TRACE_MOST_TURNS)
        return;
    stn_traced_target_try(traced, rule, source, verdict);
    const stn_trace_listener *listener = traced->group->trace->listener;
    if (listener && verdict == STN_VERDICT_FIRED)
        listener->fired(listener->data, traced, rule);
}

static void trace_refusal(const stance_machine *machine, const stn_refusal *refusal, void *data) {
    stn_traced_target *traced = target_of_machine(data, machine);
    if (traced)
        stn_traced_target_refuse(traced, refusal);
}

static void trace_pulse(stance_machine *machine, stn_pulse pulse, void *data) {
    stn_traced_group *group = data;
    stance_trace *trace = group->trace;
    const stn_store *store = stn_machine_store(machine);
    if (pulse == STN_PULSE_UPDATED) {
        stn_trace_end_frame(trace, store->step);
    } else if (pulse == STN_PULSE_SETTLED && trace->frame_has_news) {
        stn_trace_end_frame(trace, -1);
    } else if (pulse == STN_PULSE_RESTORED) {
        stn_trace_jump(trace, "restore", store->ticks);
        stn_traced_group_add_traced_target(stn_trace_traced_group(trace, group->store), 0);
    } else if (pulse == STN_PULSE_DESTROYED) {
        stn_trace_destroy(trace);
    }
}

stn_observer stn_traced_group_observer(stn_traced_group *group, uint32_t row) {
    return (stn_observer){row,
                          trace_notice,
                          trace_verdict,
                          group,
                          .pulse = group->trace->listener ? NULL : trace_pulse,
                          .refusal = trace_refusal};
}
