#include "trace/clauses.h"

#include "chart/expression/print.h"
#include "chart/expression/words.h"
#include "explain/ask.h"
#include "machine/intervals.h"
#include "trace/output.h"
#include "trace/targets.h"

#include <string.h>

bool stn_traced_group_add_gauge(stn_traced_group *group, stn_gauge gauge) {
    const stance_allocator *allocator = &group->trace->allocator;
    if (!stn_reserve(allocator, &group->gauges, &group->gauge_capacity,
                     (size_t)group->gauge_count + 1, sizeof gauge))
        return false;
    group->gauges[group->gauge_count++] = gauge;
    return gauge.kind == STN_GAUGE_VARIABLE ||
           stn_names_add(&group->labels, allocator, 0, gauge.label, group->gauge_count);
}

typedef struct {
    stn_traced_group *group;
    const stn_expression *condition;
    stn_trace_clause *clauses; /* NULL while they are counted */
    uint32_t *gauges;          /* of all the clauses, one after another */
    uint32_t clause_count, gauge_count;
    bool failed;
} clause_split;

/* Empties the trace's scratch into a text that lasts. NULL when out of memory. */
static const char *keep_scratch_text(stn_traced_group *group) {
    const stn_writer *text = &group->trace->scratch;
    return text->failed ? NULL
                        : stn_arena_copy(&group->arena, text->allocator, text->bytes, text->size);
}

/* Its number plus one, or 0 when out of memory. */
static uint32_t gauge_of_word(stn_traced_group *group, stn_gauge_kind kind, const stn_node *node) {
    stn_writer *label = &group->trace->scratch;
    label->size = 0;
    stn_write_gauge_label(label, group->chart, kind, node);
    if (label->failed)
        return 0;
    uint32_t found = stn_names_find(&group->labels, 0, (const char *)label->bytes, label->size);
    /* Two draws that are written alike have different values. */
    bool draws = kind == STN_GAUGE_ASKED && (stn_node_reads(node) & STN_READS_CHANCE);
    if (found && !draws)
        return found;
    if (found) {
        char suffix[16];
        int length = snprintf(suffix, sizeof suffix, " #%u", ++group->gauges[found - 1].twins + 1);
        stn_write_bytes(label, suffix, (size_t)length);
    }
    stn_gauge gauge = {keep_scratch_text(group), kind, .node = node};
    return gauge.label && stn_traced_group_add_gauge(group, gauge) ? group->gauge_count : 0;
}

static void count_split_gauge(stn_gauge_kind kind, const stn_node *node, void *data) {
    (void)kind, (void)node;
    ((clause_split *)data)->gauge_count++;
}

static void count_split_clause(const stn_condition_clause *clause, void *data) {
    ((clause_split *)data)->clause_count++;
    stn_walk_gauges(clause->node, count_split_gauge, data);
}

static void add_split_gauge(stn_gauge_kind kind, const stn_node *node, void *data) {
    clause_split *split = data;
    stn_trace_clause *clause = &split->clauses[split->clause_count];
    uint32_t number =
        kind == STN_GAUGE_VARIABLE ? node->id : gauge_of_word(split->group, kind, node);
    split->failed |= number == 0;
    for (uint32_t i = 0; i < clause->gauge_count; i++)
        if (clause->gauges[i] == number - 1)
            return;
    split->gauges[split->gauge_count++] = number - 1;
    clause->gauge_count++;
}

static void add_split_clause(const stn_condition_clause *clause, void *data) {
    clause_split *split = data;
    stn_traced_group *group = split->group;
    const char *text = split->condition->text;
    if (clause->node != split->condition->root) {
        group->trace->scratch.size = 0;
        stn_write_node(&group->trace->scratch, clause->node);
        text = keep_scratch_text(group);
    }
    split->failed |= !text;
    split->clauses[split->clause_count] =
        (stn_trace_clause){text, clause->depth, .gauges = split->gauges + split->gauge_count};
    stn_walk_gauges(clause->node, add_split_gauge, split);
    split->clause_count++;
}

bool stn_traced_group_split(stn_traced_group *group, const stn_expression *condition,
                            stn_trace_clauses *clauses) {
    const stance_allocator *allocator = &group->trace->allocator;
    clause_split count = {0};
    stn_walk_clauses(&(stn_clause_walk){NULL, count_split_clause, &count}, condition->root);
    clause_split split = {
        group, condition,
        stn_arena_allocate(&group->arena, allocator, count.clause_count, sizeof *split.clauses),
        .gauges = stn_arena_allocate(&group->arena, allocator, (size_t)count.gauge_count + 1,
                                     sizeof *split.gauges)};
    if (!split.clauses || !split.gauges)
        return false;
    stn_walk_clauses(&(stn_clause_walk){NULL, add_split_clause, &split}, condition->root);
    *clauses = (stn_trace_clauses){split.clauses, split.clause_count, 0};
    return !split.failed;
}

bool stn_traced_group_time_rule(stn_traced_group *group, const stn_rule *rule) {
    if (!stn_rule_keeps_deadline(rule))
        return true;
    char label[32];
    int length = snprintf(label, sizeof label, "wait of rule %u", (unsigned)rule->id);
    stn_gauge gauge = {
        stn_arena_copy(&group->arena, &group->trace->allocator, label, (size_t)length),
        .kind = STN_GAUGE_ASKED};
    group->conditions[rule->id - 1].wait = group->gauge_count + 1;
    return gauge.label && stn_traced_group_add_gauge(group, gauge);
}

typedef struct {
    stn_traced_target *traced;
    stance_machine *machine;
    stance_state_id source;
    const stn_trace_clause *clause; /* the next */
    stn_trial trial;
    uint32_t shift; /* of the next clause's bits in the trial's outcome */
} rule_trial;

static void keep_trial(stn_traced_target *traced, stn_trial trial) {
    stance_trace *trace = traced->group->trace;
    if (traced->tried == traced->trial_capacity &&
        !stn_reserve(&trace->allocator, &traced->trials, &traced->trial_capacity,
                     (size_t)traced->tried + 1, sizeof trial)) {
        stn_trace_fail(trace, STANCE_OUT_OF_MEMORY);
        return;
    }
    stn_trial *before = &traced->trials[traced->tried++];
    traced->trials_differ |= before->rule != trial.rule || before->source != trial.source ||
                             before->outcome != trial.outcome;
    *before = trial;
}

static bool tried_clause_holds(const stn_node *node, void *data) {
    const rule_trial *job = data;
    return stn_is_true(stn_ask_node(job->machine, job->source, node));
}

static void note_tried_clause(const stn_condition_clause *clause, void *data) {
    rule_trial *job = data;
    stn_traced_target *traced = job->traced;
    const stn_traced_group *group = traced->group;
    for (uint32_t i = 0; clause->asked && i < job->clause->gauge_count; i++) {
        uint32_t index = job->clause->gauges[i];
        const stn_gauge *gauge = &group->gauges[index];
        if (gauge->kind == STN_GAUGE_VARIABLE)
            stn_traced_target_read_gauge(traced, index,
                                         stn_store_get(group->store, traced->row, index + 1));
        else if (gauge->kind == STN_GAUGE_ASKED)
            stn_traced_target_read_gauge(traced, index,
                                         stn_ask_node(job->machine, job->source, gauge->node));
    }
    job->clause++;
    if (job->shift == STN_TRACE_VERDICT_BITS + 2 * STN_TRACE_TRIAL_CLAUSES) {
        keep_trial(traced, job->trial);
        job->trial = (stn_trial){0};
        job->shift = STN_TRACE_VERDICT_BITS;
    }
    job->trial.outcome |= stn_clause_bits(clause) << job->shift;
    job->shift += 2;
}

void stn_traced_target_try(stn_traced_target *traced, const stn_rule *rule, stance_state_id source,
                           stn_verdict verdict) {
    const stn_traced_group *group = traced->group;
    stn_trace_clauses clauses = group->conditions[rule->id - 1];
    rule_trial job = {traced,
                      stn_store_machine(group->store, traced->row),
                      source,
                      clauses.items,
                      {rule->id, source, verdict},
                      STN_TRACE_VERDICT_BITS};
    if (clauses.wait && verdict == STN_VERDICT_WAITING)
        stn_traced_target_read_gauge(traced, clauses.wait - 1,
                                     stn_deadline_left(stn_frame_find(group->store, traced->row),
                                                       rule, group->chart->states[source]));
    bool was_asked = rule->when && verdict >= STN_VERDICT_FALSE;
    if (was_asked && (clauses.count > 1 || rule->condition))
        stn_walk_clauses(&(stn_clause_walk){tried_clause_holds, note_tried_clause, &job},
                         rule->when->root);
    else if (was_asked)
        note_tried_clause(
            &(stn_condition_clause){.asked = true, .held = verdict != STN_VERDICT_FALSE}, &job);
    keep_trial(traced, job.trial);
    traced->turn++;
}
