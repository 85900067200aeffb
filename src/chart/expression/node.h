/* Expressions as trees, so that they can be run, scanned, checked, drawn and explained. */
#ifndef STN_CHART_EXPRESSION_NODE_H
#define STN_CHART_EXPRESSION_NODE_H

#include <stance/chart.h>

enum { STN_MAX_ARGUMENTS = 16 };

/* Each names a row of the table in words.c. Their order means nothing. */
typedef enum {
    STN_OP_NUMBER,
    STN_OP_TEXT,     /* `text`: an argument of a call, or a piece of a print */
    STN_OP_VARIABLE, /* `id` */
    STN_OP_CALL,     /* the chart's function `id`; `text` is the source, if that is code */
    STN_OP_VALUE,    /* value `id` of an event or a state; see chart/values.h */
    STN_OP_COMPARE,  /* `relation` of its two operands */
    STN_OP_TEST,     /* the same, when they are variable `id` and then `number` */
    STN_OP_NOT,
    STN_OP_AND,
    STN_OP_OR,

    STN_OP_TRUE,
    STN_OP_FALSE,
    STN_OP_PI,

    STN_OP_TIME,
    STN_OP_TICKS,
    STN_OP_DT,
    STN_OP_SELF,
    STN_OP_OTHER,
    STN_OP_X,
    STN_OP_Y,
    STN_OP_Z,
    STN_OP_YAW,
    STN_OP_RANDOM,
    STN_OP_IN,    /* state `id` */
    STN_OP_HELD,  /* action `text` */
    STN_OP_GOING, /* this and the next have a state `id` too */
    STN_OP_COMING,
    STN_OP_AFTER,
    STN_OP_DISTANCE,
    STN_OP_EXISTS,
    STN_OP_FIELD,    /* `text` of its operand; this and the next five have a look as their `id` */
    STN_OP_OTHER_IN, /* whether its operand is in the state `text` */
    STN_OP_ANGLE,
    STN_OP_NEAREST, /* this and the next two have a tag as their `text` */
    STN_OP_COUNT,
    STN_OP_TOUCHING,
    STN_OP_DURING,  /* window `text` */
    STN_OP_PHASE,   /* of the layer `text`, or with NULL of the base */
    STN_OP_FRAME,   /* likewise */
    STN_OP_JOINT_X, /* of the joint `text` */
    STN_OP_JOINT_Y,
    STN_OP_JOINT_Z,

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
    STN_OP_LERP,
    STN_OP_AS_TEXT,

    STN_OPS
} stn_op;

/* A relation is the set of outcomes for which it holds. */
enum { STN_LESS = 1, STN_EQUAL = 2, STN_GREATER = 4, STN_UNORDERED = 8, STN_ANY_OUTCOME = 15 };

typedef struct stn_node {
    uint8_t op, relation;
    /* Made from a float variable. It is compared and printed as a float, so that `x == 0.1` holds
     * after setting x to 0.1. */
    bool single;
    bool textual; /* its value is the number of a text; a constant has the spelling in `text` */
    uint8_t height;
    uint32_t id;
    double number;
    const char *text;
    const char *name; /* of the variable, function or state; for a word, a name that hides it */
    struct stn_node *first, *next; /* its operands, and its next sibling */
} stn_node;

typedef struct stn_expression {
    const stn_node *root; /* for a print or a list, the first of its pieces */
    const char *text;     /* as written */
    uint32_t key;         /* a hash of the text, by which a machine remembers having reported it */
    stance_place place;
    bool quiet; /* asked from outside the machine, so a result that is not finite is no fault */
} stn_expression;

/* Whether it stands for a piece of another language; see stance_chart_add_code. */
static inline bool stn_node_is_code(const stn_node *node) {
    return node->op == STN_OP_CALL && node->text;
}

static inline unsigned stn_compare_outcome(double a, double b) {
    /* A lookup in a constant, by the two comparisons, has no branch. */
    return 0x2418U >> (4 * (a <= b) + 8 * (a >= b)) & 15;
}

/* The same relation with its sides swapped. */
static inline unsigned stn_mirror_relation(unsigned relation) {
    return (relation & (STN_EQUAL | STN_UNORDERED)) | (relation & STN_LESS) << 2 |
           (relation & STN_GREATER) >> 2;
}

/* NaN is false, as it is in every comparison but "differs". */
static inline bool stn_is_true(double value) {
    return value < 0 || value > 0;
}

#endif
