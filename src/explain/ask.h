/* Asks a machine about parts of a condition again, with no effect on it. */
#ifndef STN_EXPLAIN_ASK_H
#define STN_EXPLAIN_ASK_H

#include "base/bytes.h"
#include "explain/clause_walk.h"
#include "machine/store/store.h"

/* `time` and `ticks` are those of `state`. */
double stn_ask_node(stance_machine *machine, stance_state_id state, const stn_node *node);
double stn_ask_gauge(stance_machine *machine, stance_state_id state, stn_gauge_kind kind,
                     const stn_node *node);
/* With no zero byte. */
void stn_write_gauge_label(stn_writer *out, const stance_chart *chart, stn_gauge_kind kind,
                           const stn_node *node);

/* The target or the text that a gauge's value stands for, or NULL. It may be in `room`. */
const char *stn_gauge_words(const stance_machine *machine, stn_gauge_kind kind,
                            const stn_node *node, double value, stn_shown_value *room);
/* A gauge's value for people. It may be in `room`. */
const char *stn_show_gauge(const stance_machine *machine, stn_gauge_kind kind, const stn_node *node,
                           double value, stn_shown_value *room);

#endif
