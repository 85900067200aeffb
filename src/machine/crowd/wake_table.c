/* Which variables a store watches, and how comparisons and timers become ranges and ticks. */
#include "machine/crowd/rule_bitset.h"

#include <float.h>
#include <math.h>

enum { MOST_BITSETS = 2048 };

/* The scan turns integers into floats, which is exact up to here. */
#define LARGEST_WATCHED_INTEGER 0x1p23
#define LARGEST_WATCHED_FLOAT 1e38

/* The upper half of the largest short float below `limit`, or equal to it if that is allowed. */
static uint32_t short_float_below(double limit, bool or_equal) {
    float nearest = (float)limit;
    uint32_t bits;
    memcpy(&bits, &nearest, sizeof bits);
    /* Subnormals are avoided, since a game may have the processor treat them as zero. */
    if (fabs(limit) <= FLT_MIN)
        return limit > 0 || (limit == 0 && or_equal) ? 0 : 0x8100;
    uint32_t half = bits >> 16;
    double value = stn_range_end(half << 16);
    if (value > limit || (value == limit && !or_equal))
        return limit > 0 ? half - 1 : half + 1;
    return half;
}

uint32_t stn_range_of_outcome(double number, unsigned relation, unsigned outcome) {
    /* Any number that takes a NaN's place may change the answer. */
    if (outcome == STN_UNORDERED)
        return STN_EMPTY_RANGE;
    unsigned alike = relation & outcome ? relation : ~relation;
    unsigned zone = alike & STN_EQUAL ? alike : outcome;
    uint32_t high =
        zone & STN_GREATER ? STN_OPEN_RANGE >> 16 : short_float_below(number, zone & STN_EQUAL);
    uint32_t low = zone & STN_LESS ? STN_OPEN_RANGE & 0xffffU
                                   : short_float_below(-number, zone & STN_EQUAL) ^ 0x8000U;
    return high << 16 | low;
}

bool stn_can_watch(const stn_store *store, stance_variable_id variable, double number) {
    bool integer = store->chart->variables[variable - 1].integer;
    return store->wake.table->columns[variable] != 0 &&
           fabs(number) <= (integer ? LARGEST_WATCHED_INTEGER : LARGEST_WATCHED_FLOAT);
}

uint32_t stn_updates_for(stn_duration duration, double step) {
    uint32_t updates = duration.updates > 0 ? duration.updates : UINT32_MAX;
    if (duration.seconds <= 0)
        return updates;
    /* The division may round either way, so the rules' own comparison has the last word. */
    double steps = ceil((duration.seconds - STN_TIME_SLACK) / step) - 1;
    for (int tries = 0; tries < 2 && !stn_time_reached(steps * step, duration.seconds); tries++)
        steps++;
    return steps >= updates ? updates : steps > 0 ? (uint32_t)steps : 0;
}

static void note_watched_variables(stn_wake_table *table, uint32_t *count, const stn_node *node) {
    if (node->op == STN_OP_NOT || node->op == STN_OP_AND || node->op == STN_OP_OR) {
        for (const stn_node *operand = node->first; operand; operand = operand->next)
            note_watched_variables(table, count, operand);
    } else if ((node->op == STN_OP_TEST || node->op == STN_OP_VARIABLE) &&
               !table->columns[node->id] && *count < STN_MAX_WATCHED) {
        table->variables[(*count)++] = node->id;
        table->columns[node->id] = (uint8_t)*count;
    }
}

void stn_wake_all(stn_store *store) {
    for (uint32_t row = 0; row < store->count; row++)
        stn_store_wake(store, row);
}

bool stn_wake_refresh(stn_store *store) {
    const stance_chart *chart = store->chart;
    stn_wake_conditions *wake = &store->wake;
    if (wake->revision == chart->revision && wake->table->step == store->step)
        return true;
    stn_wake_all(store);
    size_t bitsets = chart->state_count < MOST_BITSETS && !(chart->features & STN_HAS_REGIONS)
                         ? chart->state_count + 1
                         : 0;
    stn_wake_table *table =
        stn_allocate(&store->allocator, 1,
                     sizeof *table + bitsets * sizeof(stn_rule_bitset) + chart->variable_count + 1);
    if (!table)
        return false;
    table->step = store->step;
    table->bitsets = bitsets > 0 ? (stn_rule_bitset *)(table + 1) : NULL;
    table->columns = (uint8_t *)(table + 1) + bitsets * sizeof(stn_rule_bitset);
    uint32_t count = 0;
    for (uint32_t i = 0; i < chart->rule_count; i++) {
        const stn_rule *rule = chart->rules[i];
        if (rule->when &&
            (rule->trigger == STN_TRIGGER_CONDITION || rule->trigger == STN_TRIGGER_AFTER))
            note_watched_variables(table, &count, rule->when->root);
    }
    if (count != wake->count && !stn_resize(&store->allocator, &wake->bounds, 0,
                                            (size_t)count * store->capacity, sizeof(uint32_t))) {
        stn_release(&store->allocator, table);
        return false;
    }
    stn_release(&store->allocator, wake->table);
    wake->table = table;
    wake->count = count;
    wake->revision = chart->revision;
    return true;
}
