/* Compiles expressions into terms, the instructions of a column program. A term gives either a
 * number or a truth for each lane. Terms that are alike are one, so their work is shared. */
#ifndef STN_MACHINE_CROWD_TERMS_H
#define STN_MACHINE_CROWD_TERMS_H

#include "chart/chart.h"
#include "machine/crowd/mask.h"
#include "machine/store/lanes.h"

typedef enum {
    STN_TERM_UNKNOWN,  /* only the machine itself can say, so its lanes are woken */
    STN_TERM_CONSTANT, /* `number`, which also serves as a truth */

    STN_TERM_VARIABLE, /* `id` */
    STN_TERM_KERNEL,   /* the stn_word_kernel `id` */
    STN_TERM_WORD,     /* `node`, one lane at a time, with the clock of `slot` */
    STN_TERM_HOST,     /* `node`, asked of the host for all lanes at once */
    STN_TERM_FLAG,     /* a truth as 1 or 0 */

    STN_TERM_TEST,      /* `relation` of float variable `id` to `number` */
    STN_TERM_TEST_PAIR, /* the same, to float variable `limit` */
    STN_TERM_TEST_SPAN, /* integer variable `id` is from `number` to `limit` above that */
    STN_TERM_COMPARE,   /* `relation` of two numbers */
    STN_TERM_IN,        /* state `id` is active */
    STN_TERM_AGED,      /* the state in `slot` has had `limit` updates */
    STN_TERM_UNSPENT,   /* timer rule `limit` has yet to fire in this visit of state `id` */
    STN_TERM_NOT,
    STN_TERM_AND,
    STN_TERM_OR
} stn_term_kind;

/* The first terms of every program. */
enum { STN_UNKNOWN_TERM, STN_FALSE_TERM, STN_TRUE_TERM };

enum { STN_MOST_CACHED_TERMS = 8 };

typedef struct {
    uint8_t kind, relation, operand_count;
    uint8_t cache; /* from 1, for a host's word that is asked in several places */
    uint16_t slot;
    uint16_t registers; /* that working it out takes */
    uint32_t id, limit;
    uint32_t operands[STN_MOST_LANE_OPERANDS];
    const stn_node *node;
    double number[4]; /* repeated, to fill a vector */

    /* What the scan numbered `stamp` has found: a test's answers in `known_words`, or the lanes
     * that a cache holds. */
    uint64_t stamp;
    unsigned known_words;
    stn_mask known;
} stn_term;

static inline bool stn_term_is_test(const stn_term *term) {
    return term->kind >= STN_TERM_TEST && term->kind <= STN_TERM_TEST_SPAN;
}

typedef struct {
    const stance_chart *chart;
    const stance_allocator *allocator;
    double step;
    stn_term *terms;
    uint32_t count, capacity;
    uint32_t *slots; /* by hash: a term + 1 */
    uint32_t slot_count;
    uint32_t cache_count;
    bool failed; /* memory ran out */
} stn_term_builder;

void stn_terms_start(stn_term_builder *builder);
void stn_terms_release(stn_term_builder *builder);

uint32_t stn_term_add(stn_term_builder *builder, stn_term term);
uint32_t stn_term_not(stn_term_builder *builder, uint32_t truth);
uint32_t stn_term_and(stn_term_builder *builder, uint32_t first, uint32_t second);
/* Whether `other` is active, in a machine in which `state` is. */
uint32_t stn_term_in(stn_term_builder *builder, const stn_state *state, const stn_state *other);
uint32_t stn_term_aged(stn_term_builder *builder, const stn_state *state, uint32_t updates);

#endif
