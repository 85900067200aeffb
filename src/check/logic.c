#include "check/logic.h"

#include "anim/rig/rig.h"
#include "base/bytes.h"
#include "chart/expression/words.h"
#include "check/checker.h"
#include "stage/cues/cue.h"
#include "stage/cues/defaults.h"

#include <math.h>
#include <string.h>

/* The values that something may still have. */
typedef struct {
    double low, high;
    bool low_open, high_open, whole, may_be_nan;
} value_range;

/* Equal for expressions that are written alike. Clears `steady` if two such may still differ. */
static uint64_t subject_of(const stn_node *node, bool *steady) {
    uint64_t hash = stn_hash_mix(node->op, (uint64_t)node->relation << 32 | node->id);
    *steady = *steady && !(stn_word_of(node)->reads & (STN_READS_CHANCE | STN_READS_GAME));
    if (node->op == STN_OP_NUMBER)
        hash = stn_hash_bytes(hash, &node->number, sizeof node->number);
    if (node->op != STN_OP_IN && stn_word_of(node)->takes_name && node->text)
        hash = stn_hash_bytes(hash, node->text, strlen(node->text));
    for (const stn_node *operand = node->first; operand; operand = operand->next)
        hash = stn_hash_mix(hash, subject_of(operand, steady));
    return hash;
}

static value_range range_of(const stance_chart *chart, const stn_node *node) {
    value_range range = {.low = -INFINITY, .high = INFINITY};
    const stn_word *word = stn_word_of(node);
    if (node->op == STN_OP_VARIABLE) {
        range.whole = chart->variables[node->id - 1].integer;
        range.may_be_nan = !range.whole;
    } else if (!node->first || !word->range_needs_no_arguments) {
        range.low = word->range.has_low ? word->range.low : -INFINITY;
        range.high = word->range.has_high ? word->range.high : INFINITY;
        range.high_open = word->range.below_high;
        range.whole = word->range.whole;
    }
    const stance_rig *rig = node->op == STN_OP_FRAME ? stn_cues_of(chart)->defaults.rig : NULL;
    if (rig)
        range.high = rig->frame_limit - 1;
    return range;
}

static void narrow_range(value_range *range, const stn_fact *fact) {
    bool open = !(fact->relation & STN_EQUAL);
    range->may_be_nan = range->may_be_nan && (fact->relation & STN_UNORDERED);
    if (!(fact->relation & STN_LESS) && fact->bound >= range->low) {
        range->low_open = open || (range->low_open && fact->bound == range->low);
        range->low = fact->bound;
    }
    if (!(fact->relation & STN_GREATER) && fact->bound <= range->high) {
        range->high_open = open || (range->high_open && fact->bound == range->high);
        range->high = fact->bound;
    }
}

static bool range_has_a_value(const stn_knowledge *knowledge, const stn_fact *latest,
                              value_range range) {
    narrow_range(&range, latest);
    for (uint32_t i = 0; i < knowledge->count; i++)
        if (knowledge->facts[i].subject == latest->subject)
            narrow_range(&range, &knowledge->facts[i]);
    if (range.may_be_nan)
        return true;
    if (range.whole) {
        range.low = range.low_open ? floor(range.low) + 1 : ceil(range.low);
        range.high = range.high_open ? ceil(range.high) - 1 : floor(range.high);
        range.low_open = range.high_open = false;
    }
    if (range.low != range.high)
        return range.low < range.high;
    /* One value is left, unless it is among those that it must differ from. */
    bool allowed = latest->relation & stn_compare_outcome(range.low, latest->bound);
    for (uint32_t i = 0; i < knowledge->count; i++) {
        const stn_fact *fact = &knowledge->facts[i];
        if (fact->subject == latest->subject)
            allowed = allowed && (fact->relation & stn_compare_outcome(range.low, fact->bound));
    }
    return allowed && !range.low_open && !range.high_open;
}

static void keep_fact(stn_knowledge *knowledge, stn_fact fact) {
    if (knowledge->count < STN_MAX_FACTS)
        knowledge->facts[knowledge->count++] = fact;
}

static bool know_relation(stn_knowledge *knowledge, const stn_node *left, unsigned relation,
                          const stn_node *right, bool single) {
    if (left->op == STN_OP_NUMBER && right->op != STN_OP_NUMBER)
        return know_relation(knowledge, right, stn_mirror_relation(relation), left, single);
    bool steady = true;
    stn_fact fact = {.subject = subject_of(left, &steady) + single, .relation = relation};
    value_range range = range_of(knowledge->chart, left);
    if (right->op == STN_OP_NUMBER) {
        fact.bound = single ? (double)(float)right->number : right->number;
    } else {
        /* The subject is then which side is the greater: -1, 0 or 1. */
        uint64_t other = subject_of(right, &steady) + single;
        if (other < fact.subject)
            fact.relation = stn_mirror_relation(relation);
        double reach = other == fact.subject && steady ? 0 : 1;
        bool may_be_nan = range.may_be_nan || range_of(knowledge->chart, right).may_be_nan;
        range = (value_range){-reach, reach, .whole = true, .may_be_nan = may_be_nan};
        fact.subject = stn_hash_mix(fact.subject + other, fact.subject ^ other);
    }
    if (!steady)
        return range_has_a_value(&(stn_knowledge){0}, &fact, range);
    bool possible = range_has_a_value(knowledge, &fact, range);
    keep_fact(knowledge, fact);
    return possible;
}

static bool activities_conflict(const stn_state *a, bool a_active, const stn_state *b,
                                bool b_active) {
    if (a_active && b_active)
        return stn_states_exclude(a, b);
    if (a_active)
        return stn_state_is_within(a, b);
    return b_active && stn_state_is_within(b, a);
}

static bool know_activity(stn_knowledge *knowledge, const stn_state *state, bool active) {
    if (state->history)
        return !active;
    for (uint32_t i = 0; i < knowledge->count; i++) {
        const stn_state *known = knowledge->facts[i].state;
        if (known && activities_conflict(state, active, known, knowledge->facts[i].relation))
            return false;
    }
    keep_fact(knowledge, (stn_fact){.relation = active, .state = state});
    return true;
}

static bool know_simple_part(stn_knowledge *knowledge, const stn_node *node, bool truth) {
    static const stn_node zero = {.op = STN_OP_NUMBER};
    unsigned flip = truth ? 0 : STN_ANY_OUTCOME;
    if (node->op == STN_OP_NUMBER)
        return knowledge->ignore_constants || stn_is_true(node->number) == truth;
    if (node->op == STN_OP_IN)
        return know_activity(knowledge, knowledge->chart->states[node->id], truth);
    if (node->op == STN_OP_COMPARE || node->op == STN_OP_TEST)
        return know_relation(knowledge, node->first, node->relation ^ flip, node->first->next,
                             node->single);
    /* A variable is a float already, but rounding could take a sum to zero. */
    return know_relation(knowledge, node, (STN_LESS | STN_GREATER) ^ flip, &zero,
                         node->single && node->op == STN_OP_VARIABLE);
}

static bool either_is_possible(stn_knowledge *knowledge, const stn_node *node, bool truth) {
    uint32_t count = knowledge->count;
    bool possible = false;
    for (const stn_node *side = node->first; side && !possible; side = side->next) {
        possible = stn_know(knowledge, side, truth);
        knowledge->count = count;
    }
    return possible;
}

/* One round takes in the parts that must all hold, and the next tries the choices against them. */
static bool know_parts(stn_knowledge *knowledge, const stn_node *node, bool truth, bool choices) {
    if (node->op == STN_OP_NOT)
        return know_parts(knowledge, node->first, !truth, choices);
    if (node->op == (truth ? STN_OP_AND : STN_OP_OR))
        return know_parts(knowledge, node->first, truth, choices) &&
               know_parts(knowledge, node->first->next, truth, choices);
    if (node->op == STN_OP_AND || node->op == STN_OP_OR)
        return !choices || either_is_possible(knowledge, node, truth);
    return choices || know_simple_part(knowledge, node, truth);
}

bool stn_know(stn_knowledge *knowledge, const stn_node *node, bool truth) {
    return know_parts(knowledge, node, truth, false) && know_parts(knowledge, node, truth, true);
}

void stn_know_trigger(stn_knowledge *knowledge, const stn_rule *rule, const stn_state *source) {
    if (source->id)
        know_activity(knowledge, source, true);
    bool timed = rule->time.seconds > 0;
    if (timed == (rule->time.updates > 0) || rule->overall)
        return;
    stn_node clock = {.op = timed ? STN_OP_TIME : STN_OP_TICKS};
    stn_node least = {.op = STN_OP_NUMBER,
                      .number =
                          timed ? rule->time.seconds - 2 * STN_TIME_SLACK : rule->time.updates};
    know_relation(knowledge, &clock, STN_GREATER | STN_EQUAL, &least, false);
}
