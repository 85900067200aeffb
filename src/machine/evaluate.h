/* Evaluates expressions in one machine. */
#ifndef STN_MACHINE_EVALUATE_H
#define STN_MACHINE_EVALUATE_H

#include "machine/frame.h"

/* `acting` lets it draw random numbers and lets the game's functions change the machine. */
double stn_evaluate(stn_frame *frame, const stn_state *state, const stn_expression *expression,
                    const stn_node *node, bool acting);
void stn_report_not_finite(stn_frame *frame, const stn_expression *expression);
double stn_draw_random(stn_frame *frame);

#endif
