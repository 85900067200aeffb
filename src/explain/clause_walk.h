/* Splits a condition into its clauses, and finds what each one reads. */
#ifndef STN_EXPLAIN_CLAUSE_WALK_H
#define STN_EXPLAIN_CLAUSE_WALK_H

#include "chart/expression/node.h"

/* A part of a condition between its ands and ors, or a group of them, whose parts follow it. */
typedef struct {
    const stn_node *node;
    uint32_t depth;
    bool asked, held;
} stn_condition_clause;

typedef struct {
    bool (*holds)(const stn_node *node, void *data); /* with NULL, no clause is asked */
    void (*visit)(const stn_condition_clause *clause, void *data);
    void *data;
} stn_clause_walk;

bool stn_node_joins_clauses(const stn_node *node);
/* Visits every clause in the order written, and takes the short cuts that a machine does. */
void stn_walk_clauses(const stn_clause_walk *walk, const stn_node *condition);

typedef enum {
    STN_GAUGE_VARIABLE, /* the node's `id` */
    STN_GAUGE_ASKED,    /* the node's own value */
    STN_GAUGE_TIME,
    STN_GAUGE_TICKS
} stn_gauge_kind;

typedef void stn_gauge_fn(stn_gauge_kind kind, const stn_node *node, void *data);

/* Visits what a clause reads, repeats included. It gives nothing for a group, and never has the
 * game asked what an `and` or an `or` may have kept the machine from asking. */
void stn_walk_gauges(const stn_node *clause, stn_gauge_fn *visit, void *data);

#endif
