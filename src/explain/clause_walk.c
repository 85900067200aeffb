#include "explain/clause_walk.h"

#include "base/assert.h"
#include "chart/expression/words.h"

/* Words that read only these say all there is to say by holding or not. */
enum { READS_A_PLAIN_FACT = STN_READS_STATES | STN_READS_INPUT };

static bool is_joint(const stn_node *node) {
    return node->op == STN_OP_AND || node->op == STN_OP_OR;
}

static const stn_node *inside_nots(const stn_node *node) {
    while (node->op == STN_OP_NOT)
        node = node->first;
    return node;
}

bool stn_node_joins_clauses(const stn_node *node) {
    return is_joint(inside_nots(node));
}

/* `joint` is the operator between the clauses at this depth. */
static bool walk_joined(const stn_clause_walk *walk, stn_condition_clause clause, stn_op joint) {
    const stn_node *node = clause.node;
    if (is_joint(node) && node->op == joint) {
        clause.node = node->first;
        bool first = walk_joined(walk, clause, joint);
        bool decided = first == (joint == STN_OP_OR);
        clause.node = node->first->next;
        clause.asked = clause.asked && !decided;
        bool second = walk_joined(walk, clause, joint);
        return decided ? first : second;
    }
    STN_ASSERT(walk->holds || !clause.asked);
    clause.held = clause.asked && walk->holds(node, walk->data);
    walk->visit(&clause, walk->data);
    const stn_node *group = inside_nots(node);
    if (is_joint(group))
        walk_joined(walk, (stn_condition_clause){group, clause.depth + 1, .asked = clause.asked},
                    (stn_op)group->op);
    return clause.held;
}

void stn_walk_clauses(const stn_clause_walk *walk, const stn_node *condition) {
    walk_joined(walk, (stn_condition_clause){condition, .asked = walk->holds != NULL},
                (stn_op)condition->op);
}

static void walk_gauges_in(const stn_node *node, bool may_ask, stn_gauge_fn *visit, void *data) {
    stn_op op = (stn_op)node->op;
    if (op == STN_OP_VARIABLE || op == STN_OP_TEST) {
        visit(STN_GAUGE_VARIABLE, node, data);
    } else if (may_ask && (op == STN_OP_TIME || op == STN_OP_TICKS)) {
        visit(op == STN_OP_TIME ? STN_GAUGE_TIME : STN_GAUGE_TICKS, node, data);
    } else if (may_ask && op != STN_OP_AFTER &&
               (stn_word_of(node)->reads & ~(unsigned)READS_A_PLAIN_FACT)) {
        visit(STN_GAUGE_ASKED, node, data);
    } else {
        if (may_ask && op == STN_OP_AFTER)
            visit(STN_GAUGE_TIME, node, data);
        for (const stn_node *operand = node->first; operand; operand = operand->next)
            walk_gauges_in(operand, may_ask && !is_joint(node), visit, data);
    }
}

void stn_walk_gauges(const stn_node *clause, stn_gauge_fn *visit, void *data) {
    if (!stn_node_joins_clauses(clause))
        walk_gauges_in(clause, true, visit, data);
}
