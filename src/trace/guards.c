#include "trace/guards.h"

#include "chart/expression/print.h"
#include "explain/ask.h"
#include "trace/clauses.h"
#include "trace/output.h"
#include "trace/targets.h"

#include <string.h>

bool stn_traced_group_list_guards(stn_traced_group *group) {
    for (stance_state_id id = 1; id <= group->chart->state_count; id++) {
        const stn_state *state = group->chart->states[id];
        for (unsigned gate = 0; gate < STN_COUNT(state->guards); gate++) {
            for (const stn_guard *guard = state->guards[gate]; guard; guard = guard->next) {
                if (!stn_reserve(&group->trace->allocator, &group->guards, &group->guard_capacity,
                                 (size_t)group->guard_count + 1, sizeof *group->guards))
                    return false;
                group->guards[group->guard_count++] =
                    (stn_traced_guard){guard, id, (stance_gate)gate};
            }
        }
    }
    return true;
}

/* Moves the trace's scratch into the description, as a text. */
static void describe_scratch(stn_traced_group *group) {
    stn_writer *text = &group->trace->scratch;
    stn_write_bytes(text, "", 1);
    stn_write_block(&group->description, text->bytes, text->size);
    group->description.failed |= text->failed;
    text->size = 0;
}

static void describe_guard_gauge(stn_gauge_kind kind, const stn_node *node, void *data) {
    stn_traced_group *group = data;
    stn_write_gauge_label(&group->trace->scratch, group->chart, kind, node);
    describe_scratch(group);
}

static void describe_guard_clause(const stn_condition_clause *clause, void *data) {
    stn_traced_group *group = data;
    stn_write_node(&group->trace->scratch, clause->node);
    describe_scratch(group);
    stn_write_uint(&group->description, clause->depth);
    stn_walk_gauges(clause->node, describe_guard_gauge, group);
    stn_write_text(&group->description, "");
}

void stn_traced_group_describe_guard(stn_traced_group *group, const stn_guard *guard) {
    group->trace->scratch.size = 0;
    if (guard->when)
        stn_walk_clauses(&(stn_clause_walk){NULL, describe_guard_clause, group}, guard->when->root);
    stn_write_text(&group->description, "");
}

typedef struct {
    stance_machine *machine;
    stance_state_id timed;
    stn_writer *out;
} guard_trial;

static bool guard_clause_holds(const stn_node *node, void *data) {
    const guard_trial *job = data;
    return stn_is_true(stn_ask_node(job->machine, job->timed, node));
}

static void write_guard_reading(stn_gauge_kind kind, const stn_node *node, void *data) {
    const guard_trial *job = data;
    stn_shown_value room;
    double value = stn_ask_gauge(job->machine, job->timed, kind, node);
    stn_write_text(job->out, stn_show_gauge(job->machine, kind, node, value, &room));
}

static void write_guard_clause(const stn_condition_clause *clause, void *data) {
    const guard_trial *job = data;
    stn_write_uint(job->out, stn_clause_bits(clause));
    if (clause->asked)
        stn_walk_gauges(clause->node, write_guard_reading, data);
}

/* Its number plus one, or 0 where no guard refused. */
static uint32_t guard_of_refusal(const stn_traced_group *group, const stn_refusal *refusal) {
    if (refusal->status != STANCE_EXIT_GUARD && refusal->status != STANCE_ENTER_GUARD)
        return 0;
    stance_gate gate = refusal->status == STANCE_EXIT_GUARD ? STANCE_GATE_EXIT : STANCE_GATE_ENTER;
    for (uint32_t i = 0; i < group->guard_count; i++) {
        const stn_traced_guard *listed = &group->guards[i];
        if (listed->state == refusal->gated->id && listed->gate == gate &&
            strcmp(listed->guard->name, refusal->name) == 0)
            return i + 1;
    }
    return 0;
}

static stn_trace_telling telling_of_refusal(const stn_refusal *refusal) {
    if (refusal->noticed)
        return STN_TRACE_NOTICED;
    return refusal->cause == STANCE_CAUSE_QUEUE ? STN_TRACE_RETRIED : STN_TRACE_PASSED_OVER;
}

void stn_traced_target_refuse(stn_traced_target *traced, const stn_refusal *refusal) {
    const stn_traced_group *group = traced->group;
    uint32_t number = guard_of_refusal(group, refusal);
    if (refusal->noticed && !number)
        return;
    stn_writer *clauses = &group->trace->scratch;
    clauses->size = 0;
    const stn_expression *when = number ? group->guards[number - 1].guard->when : NULL;
    if (when) {
        guard_trial job = {stn_store_machine(group->store, traced->row), refusal->timed->id,
                           clauses};
        stn_walk_clauses(&(stn_clause_walk){guard_clause_holds, write_guard_clause, &job},
                         when->root);
    }
    if (clauses->failed)
        stn_trace_fail(group->trace, STANCE_OUT_OF_MEMORY);
    STN_TRACED_TARGET_PUT(traced, STN_TRACE_GATE, {refusal->wanted->id}, {refusal->rule},
                          {.text = stance_status_name(refusal->status)}, {.text = refusal->name},
                          {telling_of_refusal(refusal)}, {number},
                          {.block = {clauses->bytes, clauses->size}});
}
