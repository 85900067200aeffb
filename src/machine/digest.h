/* Without regions, a machine's innermost state decides which rules it has. Where all of those are
 * timers and comparisons joined by `and`, a digest lays them out as flat arrays, so that a crowd
 * finds the first that holds, and what to watch, with hardly a branch to mispredict. */
#ifndef STN_DIGEST_H
#define STN_DIGEST_H

#include "machine/frame.h"
#include "machine/watch.h"

enum { STN_DIGEST_ROOM = 32 };

typedef struct {
    double number;
    stance_variable_id variable;
    uint8_t relation, column;
    bool integer;
    uint32_t ranges[5]; /* by half the outcome */
} stn_digest_test;

typedef struct {
    const stn_rule *rule;
    const stn_state *source;
    uint32_t tests;    /* a bit for each that must hold */
    uint32_t due;      /* updates in `source` */
    uint32_t position; /* in the order that rules are tried */
    uint16_t slot;
    bool late;
} stn_digest_rule;

typedef struct stn_digest {
    bool known, usable;
    bool restless; /* an active state has an update */
    bool fixed;    /* its watch is the same for every machine: `ranges`, and `sleep` from entry */
    uint32_t sleep;
    uint32_t test_count, rule_count, event_rule_count;
    uint32_t ranges[STN_MAX_WATCHED];
    stn_digest_test tests[STN_DIGEST_ROOM];
    stn_digest_rule rules[STN_DIGEST_ROOM], event_rules[STN_DIGEST_ROOM];
} stn_digest;

void stn_digest_learn(stn_store *store, uint32_t row, stn_digest *digest);

/* NULL where the rules have to be walked. */
STN_INLINE const stn_digest *stn_digest_of(stn_store *store, uint32_t row, const stn_row *record) {
    const stn_watches *watches = &store->watches;
    if (watches->revision != store->chart->revision || !watches->table->digests ||
        (record->flags & STN_ROW_OWN_CLOCK) ||
        (store->observer_count > 0 && stn_store_wants_verdicts(store, row)))
        return NULL;
    stance_state_id state = record->slots[0].state;
    for (uint32_t slot = 1; slot < store->width; slot++)
        state = record->slots[slot].state ? record->slots[slot].state : state;
    stn_digest *digest = &watches->table->digests[state];
    if (STN_UNLIKELY(!digest->known))
        stn_digest_learn(store, row, digest);
    return digest->usable ? digest : NULL;
}

STN_INLINE unsigned stn_digest_outcome(const stn_store *store, uint32_t row,
                                       const stn_digest_test *test) {
    stn_value value = stn_store_column(store, test->variable)[row];
    return stn_compare_outcome(test->integer ? (double)value.integer : (double)value.real,
                               test->number);
}

/* The first early rule after position `tried` that holds, or NULL. */
STN_INLINE const stn_digest_rule *stn_digest_first(const stn_digest *digest, const stn_frame *frame,
                                                   uint32_t tried) {
    const stn_store *store = frame->store;
    uint32_t now = stn_store_now(store, frame->row);
    uint32_t failed = 0;
    uint32_t holding = 0;
    for (uint32_t i = 0; i < digest->test_count; i++)
        failed |= (uint32_t) !(digest->tests[i].relation &
                               stn_digest_outcome(store, frame->row, &digest->tests[i]))
                  << i;
    for (uint32_t i = 0; i < digest->rule_count; i++) {
        const stn_digest_rule *rule = &digest->rules[i];
        holding |= (uint32_t)(!(rule->tests & failed) & !rule->late & (rule->position > tried) &
                              (now - frame->record->slots[rule->slot].entered >= rule->due))
                   << i;
    }
    return holding ? &digest->rules[stn_lowest_bit(holding)] : NULL;
}

#endif
