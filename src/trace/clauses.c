/* Splits conditions into clauses, and finds out which of them held and what they read. */
#include "trace/clauses.h"

#include "chart/expression/print.h"
#include "chart/expression/words.h"
#include "machine/evaluate.h"
#include "trace/targets.h"

#include <string.h>

enum { TRACE_MOST_CLAUSE_GAUGES = 8, TRACE_CLAUSE_ASKED = 1, TRACE_CLAUSE_HELD = 2 };

/* A trace has these already, so they need no gauge. */
enum { TOLD_BY_THE_TRACE = STN_READS_STATES | STN_READS_INPUT };

typedef struct {
    stn_traced_group *group;
    uint32_t gauges[TRACE_MOST_CLAUSE_GAUGES];
    uint32_t count;
    bool failed;
} gauge_hunt;

static bool joins_clauses(const stn_node *node) {
    return node->op == STN_OP_AND || node->op == STN_OP_OR ||
           (node->op == STN_OP_NOT && joins_clauses(node->first));
}

bool stn_traced_group_add_gauge(stn_traced_group *group, stn_gauge gauge) {
    const stance_allocator *allocator = &group->trace->allocator;
    if (!stn_reserve(allocator, &group->gauges, &group->gauge_capacity,
                     (size_t)group->gauge_count + 1, sizeof gauge))
        return false;
    group->gauges[group->gauge_count++] = gauge;
    return gauge.kind == STN_GAUGE_VARIABLE ||
           stn_names_add(&group->labels, allocator, 0, gauge.label, group->gauge_count);
}

/* NULL when out of memory. */
static const char *keep_node_text(stn_traced_group *group, const stn_node *node) {
    stn_writer *text = &group->trace->scratch;
    text->size = 0;
    stn_write_node(text, node);
    return text->failed ? NULL
                        : stn_arena_copy(&group->arena, text->allocator, text->bytes, text->size);
}

static void note_gauge(gauge_hunt *hunt, uint32_t gauge) {
    for (uint32_t i = 0; i < hunt->count; i++)
        if (hunt->gauges[i] == gauge)
            return;
    if (hunt->count < TRACE_MOST_CLAUSE_GAUGES)
        hunt->gauges[hunt->count++] = gauge;
}

static void note_named_gauge(gauge_hunt *hunt, stn_gauge gauge) {
    stn_traced_group *group = hunt->group;
    uint32_t found =
        gauge.label ? stn_names_find(&group->labels, 0, gauge.label, strlen(gauge.label)) : 0;
    if (found)
        note_gauge(hunt, found - 1);
    else if (gauge.label && stn_traced_group_add_gauge(group, gauge))
        note_gauge(hunt, group->gauge_count - 1);
    else
        hunt->failed = true;
}

/* The game is never asked what an `and` or an `or` may have kept the machine from asking. */
static void hunt_gauges(gauge_hunt *hunt, const stn_node *node, bool may_ask) {
    stn_op op = (stn_op)node->op;
    if (op == STN_OP_VARIABLE || op == STN_OP_TEST) {
        note_gauge(hunt, node->id - 1);
    } else if (may_ask && (op == STN_OP_TIME || op == STN_OP_AFTER)) {
        note_named_gauge(hunt, (stn_gauge){"time", STN_GAUGE_TIME, NULL});
    } else if (may_ask && op == STN_OP_TICKS) {
        note_named_gauge(hunt, (stn_gauge){"ticks", STN_GAUGE_TICKS, NULL});
    } else if (may_ask && (stn_word_of(node)->reads & ~(unsigned)TOLD_BY_THE_TRACE)) {
        note_named_gauge(hunt,
                         (stn_gauge){keep_node_text(hunt->group, node), STN_GAUGE_ASKED, node});
    } else {
        for (const stn_node *operand = node->first; operand; operand = operand->next)
            hunt_gauges(hunt, operand, may_ask && op != STN_OP_AND && op != STN_OP_OR);
    }
}

static bool make_clause(stn_traced_group *group, const stn_node *node, const char *text,
                        bool may_ask, stn_trace_clause *clause) {
    gauge_hunt hunt = {.group = group};
    hunt_gauges(&hunt, node, may_ask);
    const uint32_t *gauges = stn_arena_copy(&group->arena, &group->trace->allocator, hunt.gauges,
                                            hunt.count * sizeof *gauges);
    if (hunt.failed || !text || !gauges)
        return false;
    *clause = (stn_trace_clause){text, gauges, hunt.count};
    return true;
}

static bool gather_clauses(stn_traced_group *group, const stn_node *node, stn_trace_clause *clauses,
                           uint32_t *count) {
    if (!joins_clauses(node))
        return *count == STN_TRACE_MOST_CLAUSES ||
               make_clause(group, node, keep_node_text(group, node), true, &clauses[(*count)++]);
    for (const stn_node *operand = node->first; operand; operand = operand->next)
        if (!gather_clauses(group, operand, clauses, count))
            return false;
    return true;
}

bool stn_traced_group_split(stn_traced_group *group, const stn_expression *condition,
                            stn_trace_clauses *clauses) {
    stn_trace_clause items[STN_TRACE_MOST_CLAUSES];
    bool joined = joins_clauses(condition->root);
    uint32_t count = !joined;
    if (joined ? !gather_clauses(group, condition->root, items, &count)
               : !make_clause(group, condition->root, condition->text, true, items))
        return false;
    clauses->items =
        stn_arena_copy(&group->arena, &group->trace->allocator, items, count * sizeof *items);
    clauses->count = count;
    return clauses->items != NULL;
}

bool stn_traced_group_summarise(stn_traced_group *group, const stn_expression *condition,
                                stn_trace_clause *clause) {
    return make_clause(group, condition->root, condition->text, false, clause);
}

typedef struct {
    stn_traced_target *traced;
    const stn_rule *rule;
    stance_state_id source;
    stn_trace_clauses clauses;
    uint32_t next, bits;
} clause_walk;

/* It keeps the condition's key, so that a result that is not finite is not reported again. */
static double ask_traced_node(const clause_walk *walk, const stn_node *node) {
    stn_expression part = *walk->rule->when;
    part.root = node;
    const stn_traced_target *traced = walk->traced;
    return stn_machine_evaluate(stn_store_machine(traced->group->store, traced->row), walk->source,
                                &part);
}

static void read_clause_gauges(const clause_walk *walk, const stn_trace_clause *clause) {
    stn_traced_target *traced = walk->traced;
    const stn_traced_group *group = traced->group;
    for (uint32_t i = 0; i < clause->gauge_count; i++) {
        uint32_t index = clause->gauges[i];
        const stn_gauge *gauge = &group->gauges[index];
        if (gauge->kind == STN_GAUGE_VARIABLE)
            stn_traced_target_read_gauge(traced, index,
                                         stn_store_get(group->store, traced->row, index + 1));
        else if (gauge->kind == STN_GAUGE_ASKED)
            stn_traced_target_read_gauge(traced, index, ask_traced_node(walk, gauge->node));
    }
}

/* Takes the same short cuts as the machine did. */
static bool walk_clauses(clause_walk *walk, const stn_node *node, bool asked) {
    if (!joins_clauses(node)) {
        uint32_t index = walk->next++;
        bool held = asked && stn_is_true(ask_traced_node(walk, node));
        if (asked && index < walk->clauses.count) {
            read_clause_gauges(walk, &walk->clauses.items[index]);
            walk->bits |= (TRACE_CLAUSE_ASKED | (held ? TRACE_CLAUSE_HELD : 0U)) << (2 * index);
        }
        return held;
    }
    bool first = walk_clauses(walk, node->first, asked);
    if (node->op == STN_OP_NOT)
        return !first;
    bool decided = first == (node->op == STN_OP_OR);
    bool second = walk_clauses(walk, node->first->next, asked && !decided);
    return decided ? first : second;
}

uint32_t stn_traced_target_explain(stn_traced_target *traced, const stn_rule *rule,
                                   stance_state_id source, stn_verdict verdict) {
    clause_walk walk = {traced, rule, source, traced->group->conditions[rule->id - 1], 0, 0};
    if (joins_clauses(rule->when->root) || rule->condition) {
        walk_clauses(&walk, rule->when->root, true);
        return walk.bits;
    }
    read_clause_gauges(&walk, walk.clauses.items);
    return TRACE_CLAUSE_ASKED | (verdict == STN_VERDICT_FALSE ? 0U : TRACE_CLAUSE_HELD);
}
