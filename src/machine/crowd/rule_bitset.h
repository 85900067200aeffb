/* Without regions, a machine's innermost state decides which rules it has. Where all of those are
 * timers and comparisons joined by `and`, a rule bitset lays them out as bits, so that a crowd
 * finds the first that holds, and what to watch, with hardly a branch to mispredict.
 *
 * Each rule has a run of bits: one for each of its tests, set when that fails, and then one that is
 * always set. The lowest set bit of a run is the test that holds the rule back, or else that last
 * one, and a single subtraction finds it for all the rules at once. */
#ifndef STN_MACHINE_CROWD_RULE_BITSET_H
#define STN_MACHINE_CROWD_RULE_BITSET_H

#include "machine/crowd/wake.h"
#include "machine/frame.h"
#include "machine/observe.h"

enum { STN_RULE_BITSET_BITS = 64, STN_RULE_BITSET_ROOM = 32 };

/* Values are compared as keys, which are integers in the same order. */
typedef struct {
    uint64_t bit;
    uint32_t variable; /* from 0 */
    uint32_t flip;     /* the bits that are flipped in a negative value to make its key */
    uint32_t low, span;
    uint32_t range;       /* in which it keeps failing */
    uint32_t range_above; /* for a key above its span, if it is among `split_tests` */
    uint32_t column;
} stn_rule_bitset_test;

typedef struct {
    uint64_t bit;
    uint32_t due; /* updates in the state at `slot` */
    uint16_t slot;
    bool late;
} stn_rule_bitset_timer;

typedef struct {
    const stn_rule *rule;
    const stn_state *source;
    uint32_t position; /* in the order that rules are tried */
} stn_rule_bitset_rule;

typedef struct stn_rule_bitset {
    bool known, usable;
    bool restless; /* an active state has an update */
    bool fixed;    /* its watch is the same for every machine: `ranges`, and `sleep` from entry */
    uint32_t sleep;
    uint32_t bit_count, test_count, timer_count, rule_count, event_rule_count;
    uint64_t starts, ends, early_ends; /* the first and last bits of the rules */
    uint64_t test_bits;
    uint64_t holding_outside;               /* the tests that hold for keys outside their span */
    uint64_t split_tests;                   /* those that fail on both sides of it */
    uint8_t index_of[STN_RULE_BITSET_BITS]; /* by bit, in `tests`, `timers` or `rules` */
    uint32_t ranges[STN_MAX_WATCHED];
    stn_rule_bitset_test tests[STN_RULE_BITSET_ROOM];
    stn_rule_bitset_timer timers[STN_RULE_BITSET_ROOM];
    stn_rule_bitset_rule rules[STN_RULE_BITSET_ROOM], event_rules[STN_RULE_BITSET_ROOM];
} stn_rule_bitset;

void stn_rule_bitset_learn(stn_store *store, uint32_t row, stn_rule_bitset *bitset);

/* NULL where the rules have to be walked. */
STN_INLINE const stn_rule_bitset *stn_rule_bitset_of(stn_store *store, uint32_t row,
                                                     const stn_row *record) {
    const stn_wake_conditions *wake = &store->wake;
    if (wake->revision != store->chart->revision || !wake->table->bitsets ||
        (record->flags & STN_ROW_OWN_CLOCK) ||
        (store->observer_count > 0 && stn_store_wants_verdicts(store, row)))
        return NULL;
    stance_state_id state = record->slots[0].state;
    for (uint32_t slot = 1; slot < store->width; slot++)
        state = record->slots[slot].state ? record->slots[slot].state : state;
    stn_rule_bitset *bitset = &wake->table->bitsets[state];
    if (STN_UNLIKELY(!bitset->known))
        stn_rule_bitset_learn(store, row, bitset);
    return bitset->usable ? bitset : NULL;
}

STN_INLINE uint32_t stn_rule_bitset_key(stn_value value, uint32_t flip) {
    uint32_t bits = (uint32_t)value.integer;
    return bits ^ (flip & (0 - (bits >> 31)));
}

STN_INLINE stn_value stn_rule_bitset_value(const stn_store *store, uint32_t row,
                                           const stn_rule_bitset_test *test) {
    return store->values[(size_t)test->variable * store->capacity + row];
}

/* One bit for each rule: that of the test that holds it back, or its last if it holds. */
STN_INLINE uint64_t stn_rule_bitset_judge(const stn_rule_bitset *bitset, const stn_store *store,
                                          uint32_t row, const stn_row *record, uint32_t now) {
    uint64_t failed = bitset->holding_outside | bitset->ends;
    for (const stn_rule_bitset_test *test = bitset->tests, *end = test + bitset->test_count;
         test < end; test++) {
        uint32_t key = stn_rule_bitset_key(stn_rule_bitset_value(store, row, test), test->flip);
        failed ^= test->bit & (0 - (uint64_t)(key - test->low > test->span));
    }
    for (const stn_rule_bitset_timer *timer = bitset->timers, *end = timer + bitset->timer_count;
         timer < end; timer++)
        failed |=
            timer->bit & (0 - (uint64_t)(now - record->slots[timer->slot].entered < timer->due));
    return failed & ~(failed - bitset->starts);
}

/* The first early rule after position `tried` that holds, or NULL. */
STN_INLINE const stn_rule_bitset_rule *
stn_rule_bitset_first(const stn_rule_bitset *bitset, const stn_frame *frame, uint32_t tried) {
    uint64_t holding =
        bitset->early_ends & stn_rule_bitset_judge(bitset, frame->store, frame->row, frame->record,
                                                   stn_store_now(frame->store, frame->row));
    for (; holding; holding &= holding - 1) {
        const stn_rule_bitset_rule *rule =
            &bitset->rules[bitset->index_of[stn_lowest_bit(holding)]];
        if (rule->position > tried)
            return rule;
    }
    return NULL;
}

#endif
