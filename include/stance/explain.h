/* Asks a machine about an expression from outside, and says why a condition holds or does not. It
 * is for tests, debuggers and editors:
 *
 *     stance_expression_info dead;
 *     stance_chart_parse_expression(chart, "in(Dead) and hp == 0", &dead);
 *     if (!stance_machine_evaluate(machine, &dead))
 *         stance_machine_describe_condition(machine, &dead, sink);
 *
 * Asking changes nothing and reports no fault: a result that is not finite counts as 0, and `time`
 * is that of the current state. The chart's functions are called as for a rule's condition. The
 * expression comes from the machine's own chart, by parsing or from <stance/inspect.h>. */
#ifndef STANCE_EXPLAIN_H
#define STANCE_EXPLAIN_H

#include <stance/inspect.h>
#include <stance/machine.h>

#ifdef __cplusplus
extern "C" {
#endif

/* STANCE_BAD_EXPRESSION when it cannot be read. The chart may be in use, and behaves as before.
 * The result takes memory until the chart is destroyed, so parse once and ask often. */
STANCE_API stance_result stance_chart_parse_expression(stance_chart *chart, const char *text,
                                                       stance_expression_info *expression);

/* A condition holds when this is not 0. */
STANCE_API double stance_machine_evaluate(stance_machine *machine,
                                          const stance_expression_info *expression);

/* Something that a clause read: a variable, or a word such as `distance(foe)`. */
typedef struct {
    const char *label;
    double value;
    const char *shown; /* the value for people */
} stance_reading;

/* A part of a condition between its ands and ors. A group in brackets is a clause too, and its own
 * clauses follow it, one deeper. Its pointers are good during the call. */
typedef struct {
    const char *text;
    uint32_t depth;
    bool asked; /* false when an earlier clause had decided the answer */
    bool held;
    const stance_reading *readings;
    uint32_t reading_count;
} stance_clause;

typedef void stance_clause_fn(const stance_clause *clause, void *data);

/* Gives each clause in the order written. */
STANCE_API stance_result stance_machine_explain(stance_machine *machine,
                                                const stance_expression_info *condition,
                                                stance_clause_fn *on_clause, void *data);
/* Makes one write, with a line for each clause, as in "hp == 0: false (hp = 3)\n". */
STANCE_API stance_result stance_machine_describe_condition(stance_machine *machine,
                                                           const stance_expression_info *condition,
                                                           stance_sink sink);

#ifdef __cplusplus
}
#endif

#endif
