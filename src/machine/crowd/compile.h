/* Turns the nodes of an expression into terms. */
#ifndef STN_MACHINE_CROWD_COMPILE_H
#define STN_MACHINE_CROWD_COMPILE_H

#include "machine/crowd/terms.h"

/* Each gives a term's index. `state` is the one whose time the expression reads. */
uint32_t stn_compile_number(stn_term_builder *builder, const stn_state *state,
                            const stn_node *node);
uint32_t stn_compile_truth(stn_term_builder *builder, const stn_state *state, const stn_node *node);

/* The first part of an expression that has no column form, or NULL. A statement's is `acting`. */
const stn_node *stn_column_obstacle(const stn_node *node, bool acting);

#endif
