/* Conditions that must always hold. */
#ifndef STN_EXPLAIN_INVARIANTS_H
#define STN_EXPLAIN_INVARIANTS_H

#include "chart/chart.h"

#include <stance/prove.h>

typedef struct stn_invariant {
    stance_invariant_info info;
} stn_invariant;

/* The first of the machine's that is broken, from `index` on, or else their count. */
uint32_t stn_next_broken_invariant(stance_machine *machine, uint32_t index);
/* Sets the last error. */
void stn_describe_broken_invariant(stance_machine *machine, uint32_t index);

#endif
