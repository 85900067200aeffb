/* The values of the words that look at other targets. */
#ifndef STN_STAGE_SIGHT_ANSWERS_H
#define STN_STAGE_SIGHT_ANSWERS_H

#include "stage/sight/sight.h"

/* For a node that has a look. What is not there to be seen is 0. */
double stn_target_sees(stn_target_ref ref, const stn_node *node, const double *operands,
                       size_t count);

#endif
