/* Parses the text of an expression into a tree.
 *
 * Operators, loosest first: `or ||`; `and &&`; `not`; `< <= > >= == = != <> ~=`; `+ -`;
 * `* / % mod`; `- + !`; `^`. Words are in any case, and the chart's own names come before the
 * built-in ones of words.c. */
#ifndef STN_CHART_EXPRESSION_EXPRESSION_H
#define STN_CHART_EXPRESSION_EXPRESSION_H

#include "base/text.h"
#include "chart/expression/node.h"

/* Hears each problem with its span in bytes. Unknown names do not end the parse. */
typedef void stn_problem_fn(size_t offset, size_t size, const char *message, void *data);

typedef struct {
    stance_state_id scope; /* `in(Name)` looks in it, beside it, outward, and then anywhere */
    bool print;            /* the text is a print's, with expressions in braces */
    bool list;             /* it is one expression or more, with commas between them */
    bool draws;            /* it is a statement's, whose random numbers come from the stream */
    stance_place place;
    stn_problem_fn *on_problem;
    void *problem_data;
} stn_parse_options;

/* What the parser asks of a chart. */
typedef struct stn_vocabulary stn_vocabulary;
struct stn_vocabulary {
    /* Zeroed memory that lasts as long as the chart, or NULL. */
    void *(*allocate)(const stn_vocabulary *names, size_t size);
    /* Makes `meaning` the leaf that a declared name stands for. */
    bool (*find)(const stn_vocabulary *names, const char *name, size_t size, stn_node *meaning);
    /* Offers the declared functions, or else the other names. */
    void (*offer)(const stn_vocabulary *names, stn_speller *speller, bool called);
    /* Turns the name or path in `node->text` into `id` and `name`, or sets the error. */
    bool (*find_state)(const stn_vocabulary *names, stn_node *node);
    /* A number of its own for each `rnd` in a condition. */
    uint32_t (*next_stream)(const stn_vocabulary *names);
    /* Sets the `id` of a node that looks at other targets. False when out of memory. */
    bool (*note_look)(const stn_vocabulary *names, stn_node *node);
    /* Sets the `number` of a text constant. */
    stance_result (*note_text)(const stn_vocabulary *names, stn_node *node);
};

/* A refusal is STANCE_BAD_EXPRESSION, and the last error has the first problem. Parts made of
 * constants alone are folded, so `2 * SPEED` has a root that is a number. */
stance_result stn_parse(const stn_vocabulary *names, const char *text,
                        const stn_parse_options *options, const stn_expression **expression);

/* Whether a variable, constant or function may have this name. */
bool stn_expression_name_is_valid(const char *name);

#endif
