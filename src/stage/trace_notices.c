/* What a trace hears from the machines. */
#include "stage/trace.h"

/* NULL for a machine that is not traced. */
static stn_actor *actor_of_machine(stn_troupe *troupe, const stance_machine *machine) {
    if (STN_UNLIKELY(troupe->chart != troupe->store->chart ||
                     troupe->revision != troupe->chart->revision))
        stn_troupe_keep_up(troupe);
    uint32_t row = stn_machine_row(machine);
    if (troupe->trace->failure || row >= troupe->actor_capacity)
        return NULL;
    troupe->trace->frame_has_news = true;
    return troupe->actors[row];
}

static bool rule_shows_change(const stance_chart *chart, const stance_transition *change) {
    const stn_rule *rule = change->rule ? chart->rules[change->rule - 1] : NULL;
    for (uint32_t i = 0; rule && i < rule->target_count; i++)
        if (rule->targets[i] == change->target_id)
            return true;
    return false;
}

/* A change is written with its first enter, by when an exit callback can no longer redirect it. */
static void announce_traced_change(stn_actor *actor, const stance_transition *change) {
    if (!change || (actor->announced && actor->announced_rule == change->rule &&
                    actor->announced_target == change->target_id))
        return;
    actor->announced = true;
    actor->announced_rule = change->rule;
    actor->announced_target = change->target_id;
    bool off_chart =
        change->source_id && change->target_id && !rule_shows_change(actor->troupe->chart, change);
    uint32_t flags =
        (change->force ? STN_TRACE_FORCED : 0U) | (off_chart ? STN_TRACE_OFF_CHART : 0U);
    STN_ACTOR_PUT(actor, STN_TRACE_CHANGE, {actor->troupe->number}, {change->cause}, {change->rule},
                  {change->source_id}, {change->target_id}, {flags});
}

static void trace_exit(stn_actor *actor, const stance_notice *notice) {
    if (notice->transition && notice->transition->cause == STANCE_CAUSE_STOP)
        announce_traced_change(actor, notice->transition);
    else
        actor->announced = false;
    STN_ACTOR_PUT(actor, STN_TRACE_EXIT, {actor->turn}, {notice->state});
}

static void trace_notice(const stance_machine *machine, const stance_notice *notice, void *data) {
    stn_actor *actor = actor_of_machine(data, machine);
    if (!actor)
        return;
    stn_trace_field state = {notice->state};
    stn_trace_field text = {.text = notice->text};
    stn_trace_field status = {.text = stance_status_name(notice->status)};
    switch (notice->kind) {
    case STANCE_NOTICE_EXIT:
        trace_exit(actor, notice);
        break;
    case STANCE_NOTICE_ENTER:
        announce_traced_change(actor, notice->transition);
        actor->entered = true;
        STN_ACTOR_PUT(actor, STN_TRACE_ENTER, {actor->turn}, state);
        break;
    case STANCE_NOTICE_REFUSED:
        stn_actor_read_variables(actor); /* as a guard saw them */
        STN_ACTOR_PUT(actor, STN_TRACE_REFUSED, state, {notice->rule}, status, text);
        break;
    case STANCE_NOTICE_QUEUED:
        STN_ACTOR_PUT(actor, STN_TRACE_QUEUED, state, {notice->rule});
        break;
    case STANCE_NOTICE_DEQUEUED:
        STN_ACTOR_PUT(actor, STN_TRACE_DEQUEUED, state, text);
        break;
    case STANCE_NOTICE_LOCKED:
        STN_ACTOR_PUT(actor, STN_TRACE_LOCKED, state, text);
        break;
    case STANCE_NOTICE_UNLOCKED:
        STN_ACTOR_PUT(actor, STN_TRACE_UNLOCKED, state, text);
        break;
    case STANCE_NOTICE_EVENT:
        STN_ACTOR_PUT(actor, STN_TRACE_EVENT, {actor->turn}, text);
        break;
    case STANCE_NOTICE_PRINT:
        STN_ACTOR_PUT(actor, STN_TRACE_PRINT, text);
        break;
    case STANCE_NOTICE_FAULT:
        STN_ACTOR_PUT(actor, STN_TRACE_FAULT, status, text);
        stn_trace_send(actor->troupe->trace); /* the fault handler may end the program */
        break;
    }
}

static void trace_verdict(const stance_machine *machine, const stn_rule *rule,
                          stance_state_id source, stn_verdict verdict, void *data) {
    stn_actor *actor = actor_of_machine(data, machine);
    if (!actor || actor->turn == STN_TRACE_MOST_TURNS)
        return;
    stn_trial trial = {rule->id, source, verdict};
    if (rule->when && verdict >= STN_VERDICT_FALSE)
        trial.outcome |= stn_actor_explain(actor, rule, source, verdict) << 3;
    stance_trace *trace = actor->troupe->trace;
    if (actor->turn == actor->trial_capacity &&
        !stn_reserve(&trace->allocator, &actor->trials, &actor->trial_capacity,
                     (size_t)actor->turn + 1, sizeof trial)) {
        stn_trace_fail(trace, STANCE_OUT_OF_MEMORY);
        return;
    }
    stn_trial *before = &actor->trials[actor->turn++];
    actor->trials_differ |= before->rule != trial.rule || before->source != trial.source ||
                            before->outcome != trial.outcome;
    *before = trial;
}

static void trace_pulse(stance_machine *machine, stn_pulse pulse, void *data) {
    stn_troupe *troupe = data;
    stance_trace *trace = troupe->trace;
    const stn_store *store = stn_machine_store(machine);
    if (pulse == STN_PULSE_UPDATED) {
        stn_trace_end_frame(trace, store->step);
    } else if (pulse == STN_PULSE_SETTLED && trace->frame_has_news) {
        stn_trace_end_frame(trace, -1);
    } else if (pulse == STN_PULSE_RESTORED) {
        stn_trace_jump(trace, "restore", store->ticks);
        stn_troupe_add_actor(stn_trace_troupe(trace, troupe->store), 0);
    } else if (pulse == STN_PULSE_DESTROYED) {
        stn_trace_destroy(trace);
    }
}

stn_observer stn_troupe_observer(stn_troupe *troupe, uint32_t row) {
    return (stn_observer){row, trace_notice, trace_verdict, troupe, trace_pulse};
}
