/* Sorts numbers in time that grows in step with their count. */
#ifndef STN_STAGE_SPACE_SORT_H
#define STN_STAGE_SPACE_SORT_H

#include <stdint.h>

/* Into rising order. `spare` has room for as many. */
void stn_sort_keys(uint64_t *keys, uint64_t *spare, uint32_t count);

#endif
