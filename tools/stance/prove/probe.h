/* Tries to get one target out of its present state. */
#ifndef STANCE_CLI_PROBE_H
#define STANCE_CLI_PROBE_H

#include "prove/explorer.h"

/* How long a stuck target is left alone, to show that it is. */
enum { PROBE_WAIT_SECONDS = 10 };
/* In ticks. A state with a longer timer is never called stuck. */
enum { PROBE_LONGEST_WAIT = 300000 };

typedef enum {
    PROBE_MOVES,
    PROBE_UNSURE,  /* nothing moved it, but others, chance or the game might; or time ran out */
    PROBE_STUCK,   /* nothing moved it, and its ways out depend on itself alone */
    PROBE_TRAPPED, /* every situation that can follow was tried */
} probe_verdict;

/* Each leaves the explorer where it was, and costs much more than the one before. */
bool probe_moves_easily(explorer *self, stance_target target);
probe_verdict probe_briefly(explorer *self, stance_target target);
probe_verdict probe_target(explorer *self, stance_target target);

#endif
