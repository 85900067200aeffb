/* Expressions as trees, so that they can be run, scanned, checked, drawn and explained.
 *
 * Operators, loosest first: `or ||`; `and &&`; `not`; `< <= > >= == = != <> ~=`; `+ -`;
 * `* / % mod`; `- + !`; `^`. Words are in any case. The chart's own names come before these:
 *   true false pi time ticks dt rnd self other x y z yaw
 *   in(State) in("Path") after(seconds) held(action) distance(target) distance(x, y, z)
 *   rnd(high) rnd(low, high) abs sgn int floor ceil round sqrt sqr sin cos tan asin acos atan atn
 *   atan2 exp log pow min max clamp lerp */
#ifndef STN_CHART_EXPRESSION_EXPRESSION_H
#define STN_CHART_EXPRESSION_EXPRESSION_H

#include <stance/chart.h>

enum { STN_MAX_ARGUMENTS = 16 };

typedef enum {
    STN_OP_NUMBER,
    STN_OP_TEXT,     /* `text`: an argument of a call, or a piece of a print */
    STN_OP_VARIABLE, /* `id` */
    STN_OP_IN,       /* state `id` */
    STN_OP_COMPARE,  /* `relation` of its two operands */
    STN_OP_TEST,     /* the same, when they are variable `id` and then `number` */
    STN_OP_NOT,
    STN_OP_AND,
    STN_OP_OR,
    STN_OP_TIME,
    STN_OP_TICKS,
    STN_OP_DT,
    STN_OP_AFTER,
    STN_OP_RANDOM,
    STN_OP_SELF,
    STN_OP_OTHER,
    STN_OP_CALL, /* the chart's function `id` */

    /* Answered by the host; 0 for a lone machine. */
    STN_OP_X,
    STN_OP_Y,
    STN_OP_Z,
    STN_OP_YAW,
    STN_OP_DISTANCE,
    STN_OP_HELD, /* action `text` */

    /* Pure functions of their operands. */
    STN_OP_NEGATE,
    STN_OP_ADD,
    STN_OP_SUBTRACT,
    STN_OP_MULTIPLY,
    STN_OP_DIVIDE,
    STN_OP_MODULO, /* with the sign of the left side, as in C */
    STN_OP_POWER,
    STN_OP_ABS,
    STN_OP_SIGN,
    STN_OP_FLOOR,
    STN_OP_CEIL,
    STN_OP_ROUND,
    STN_OP_SQRT,
    STN_OP_SIN,
    STN_OP_COS,
    STN_OP_TAN,
    STN_OP_ASIN,
    STN_OP_ACOS,
    STN_OP_ATAN,
    STN_OP_ATAN2,
    STN_OP_EXP,
    STN_OP_LOG,
    STN_OP_MIN,
    STN_OP_MAX,
    STN_OP_CLAMP,
    STN_OP_LERP
} stn_op;

/* A relation is the set of outcomes for which it holds. */
enum { STN_LESS = 1, STN_EQUAL = 2, STN_GREATER = 4, STN_UNORDERED = 8 };

typedef struct stn_node {
    uint8_t op, relation;
    /* Made from a float variable. It is compared and printed as a float, so that `x == 0.1` holds
     * after setting x to 0.1. */
    bool single;
    uint8_t height;
    uint32_t id;
    double number;
    const char *text;
    struct stn_node *first, *next; /* its operands, and its next sibling */
} stn_node;

typedef struct {
    const stn_node *root; /* for a print, the first of its pieces */
    const char *text;     /* as written */
    uint32_t key;         /* a hash of the text, by which a machine remembers having reported it */
    stance_place place;
} stn_expression;

/* Hears each problem with its span in bytes. Unknown names do not end the parse. */
typedef void stn_problem_fn(size_t offset, size_t size, const char *message, void *data);

typedef struct {
    stance_state_id scope; /* `in(Name)` looks in it, beside it, outward, and then anywhere */
    bool print;            /* the text is a print's, with expressions in braces */
    bool draws;            /* it is a statement's, whose random numbers come from the stream */
    stance_place place;
    stn_problem_fn *on_problem;
    void *problem_data;
} stn_parse_options;

/* The chart owns the result. A refusal is STANCE_BAD_EXPRESSION, and the last error has the first
 * problem. Parts made of constants alone are folded, so `2 * SPEED` has a root that is a number. */
stance_result stn_expression_parse(stance_chart *chart, const char *text,
                                   const stn_parse_options *options,
                                   const stn_expression **expression);

/* Whether a variable, constant or function may have this name. */
bool stn_expression_name_is_valid(const char *name);

/* For the ops from STN_OP_NEGATE on. The result may not be finite. */
double stn_apply_op(stn_op op, const double *operands, size_t count);

static inline unsigned stn_compare_outcome(double a, double b) {
    /* A lookup in a constant, by the two comparisons, has no branch. */
    return 0x2418U >> (4 * (a <= b) + 8 * (a >= b)) & 15;
}

/* NaN is false, as it is in every comparison but "differs". */
static inline bool stn_is_true(double value) {
    return value < 0 || value > 0;
}

/* The value in `machine`, with `time` read from the active `state`. Outside a cue statement it
 * changes nothing: random numbers are a function of the tick, and the game's functions are only
 * asked. Only on the machine's own thread. */
double stn_machine_evaluate(stance_machine *machine, stance_state_id state,
                            const stn_expression *expression);

#endif
