/* Evaluates expressions in one machine. */
#ifndef STN_MACHINE_EVALUATE_H
#define STN_MACHINE_EVALUATE_H

#include "machine/frame.h"

/* `acting` lets it draw random numbers and lets the game's functions change the machine. */
double stn_evaluate(stn_frame *frame, const stn_state *state, const stn_expression *expression,
                    const stn_node *node, bool acting);
void stn_report_not_finite(stn_frame *frame, const stn_expression *expression);
double stn_draw_random(stn_frame *frame);

/* A word whose column form is STN_FORM_ROW, in a row on the stage's clock, when `now` ticks have
 * risen. Its state is the one in `slot`. */
double stn_sleeper_word(const stn_store *store, uint32_t row, uint32_t slot, uint32_t now,
                        const stn_node *node, const double *operands, size_t count);

/* The value in `machine`, with `time` read from the active `state`. Outside a cue statement it
 * changes nothing: random numbers are a function of the tick, and the game's functions are only
 * asked. Only on the machine's own thread. */
double stn_machine_evaluate(stance_machine *machine, stance_state_id state,
                            const stn_expression *expression);

#endif
