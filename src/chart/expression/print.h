/* Turns a tree back into text. */
#ifndef STN_CHART_EXPRESSION_PRINT_H
#define STN_CHART_EXPRESSION_PRINT_H

#include "base/bytes.h"
#include "chart/expression/node.h"

/* Such as "<=" or "and". NULL for a node that is no operator. */
const char *stn_operator_sign(const stn_node *node);

/* Writes a part of an expression as someone might have typed it, with no zero byte after it.
 * Constants appear as their values. */
void stn_write_node(stn_writer *writer, const stn_node *node);

#endif
