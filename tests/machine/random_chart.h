/* Seeded charts of any shape, with rules of every kind, for the property tests. */
#ifndef MACHINE_RANDOM_CHART_H
#define MACHINE_RANDOM_CHART_H

#include "support/support.h"

#include <stance/machine.h>

enum { RANDOM_STATES = 14, RANDOM_VARIABLES = 3 };

/* State i is "S<i>", and has the number i + 1. The variables are `a`, `b` and the integer `n`. */
stance_chart *random_chart(uint64_t *seed, const stance_chart_desc *desc,
                           const stance_state_desc *callbacks);

/* Each active parent has one active child, or all its regions, and nothing else is active. */
void assert_legal_states(const stance_machine *machine);

/* Often at or beside a threshold of the rules, and sometimes not finite. */
double random_input(uint64_t *seed, bool integer);
/* One public call that changes a machine. */
stance_result random_call(uint64_t *seed, stance_machine *machine);

#endif
