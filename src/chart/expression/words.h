/* The table of built-in words and operators. The parser, the evaluator, the column programs, the
 * checker and the tracer all learn what a node is from its row. */
#ifndef STN_CHART_EXPRESSION_WORDS_H
#define STN_CHART_EXPRESSION_WORDS_H

#include "base/assert.h"
#include "base/text.h"
#include "chart/expression/node.h"

/* What a value depends on besides its operands. A word that reads nothing is pure. */
enum {
    STN_READS_VARIABLE = 1 << 0,
    STN_READS_STATES = 1 << 1,
    STN_READS_CLOCK = 1 << 2, /* the time in its state */
    STN_READS_STEP = 1 << 3,
    STN_READS_IDENTITY = 1 << 4,
    STN_READS_EVENT = 1 << 5,
    STN_READS_CHANCE = 1 << 6,
    STN_READS_GAME = 1 << 7,
    STN_READS_INPUT = 1 << 8, /* the host wakes a machine when this changes */
    STN_READS_WORLD = 1 << 9, /* anything else that the host knows */

    STN_READS_HOST = STN_READS_INPUT | STN_READS_WORLD /* these are 0 for a lone machine */
};

/* The values that a word can have. Without its flag, an end is infinite. */
typedef struct {
    bool has_low, has_high;
    double low, high;
    bool below_high; /* `high` itself is left out */
    bool whole;
} stn_word_range;

/* The vector kernel of a pure word. One with none has its scalar form applied to each machine in
 * turn. A word of any number of operands is folded from the left. */
typedef enum {
    STN_KERNEL_NONE,
    STN_KERNEL_NEGATE,
    STN_KERNEL_ADD,
    STN_KERNEL_SUBTRACT,
    STN_KERNEL_MULTIPLY,
    STN_KERNEL_DIVIDE,
    STN_KERNEL_ABS,
    STN_KERNEL_SIGN,
    STN_KERNEL_SQRT,
    STN_KERNEL_MIN,
    STN_KERNEL_MAX,
    STN_KERNEL_CLAMP,
    STN_KERNEL_LERP,
    STN_KERNEL_SINGLE /* rounds to a float, for a comparison */
} stn_word_kernel;

/* How a crowd works out any other word for a column of sleeping machines. */
typedef enum {
    STN_FORM_NONE,  /* it cannot, so each machine is woken to answer */
    STN_FORM_PLAIN, /* a constant or a variable */
    STN_FORM_TRUTH, /* with masks */
    STN_FORM_ROW,   /* by stn_sleeper_word, from each machine's own row */
    STN_FORM_HOST   /* by the host, which must change nothing when it is asked */
} stn_column_form;

/* The result may not be finite. */
typedef double stn_word_fn(const double *operands, size_t count);

typedef struct {
    const char *name;     /* in lower case; NULL for what is not written as a word */
    const char *alias;    /* another spelling, or NULL */
    uint8_t fewest, most; /* arguments */
    uint16_t reads;
    uint32_t refused_counts; /* a bit for each count of arguments in between that it refuses */
    stn_word_fn *scalar; /* of a pure word; the others are worked out by the machine or its host */
    stn_word_kernel kernel;
    stn_column_form column;
    stn_word_range range;
    bool quick; /* the host answers it in a few steps, for any row, in use or not */
    bool range_needs_no_arguments;
    bool single;       /* see stn_node */
    bool takes_name;   /* its one argument is a name or a path, and no expression */
    bool names_state;  /* that name is a state's */
    bool takes_tag;    /* its first argument is a name, and any other an expression */
    bool yields;       /* it is newer than scripts whose games have a function of its name */
    const char *takes; /* what the refusal of such a count says that it takes */
} stn_word;

extern const stn_word stn_words[STN_OPS];

static inline const stn_word *stn_word_of(const stn_node *node) {
    STN_ASSERT(node->op < STN_OPS);
    return &stn_words[node->op];
}

static inline stn_op stn_word_op(const stn_word *word) {
    return (stn_op)(word - stn_words);
}

/* In any case, by its name or its alias. */
const stn_word *stn_find_word(const char *name, size_t size);

/* Offers the words that can be called with arguments, or else those that can stand alone. */
void stn_offer_words(stn_speller *speller, bool called);

/* All that a node and its operands read. */
unsigned stn_node_reads(const stn_node *node);

#endif
