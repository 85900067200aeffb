/* The scan of a block: it runs the program to find which rows need an ordinary update, and works
 * out the update of the others ahead of their turn. */
#ifndef STN_MACHINE_CROWD_SCAN_H
#define STN_MACHINE_CROWD_SCAN_H

#include "machine/crowd/columns.h"

/* An update is cut in two where batch callbacks run. */
typedef enum { STN_PASS_EARLY = 1, STN_PASS_LATE = 2, STN_PASS_WHOLE = 3 } stn_pass;

typedef struct {
    stn_mask awake;   /* they need an ordinary update, even if they are visited too */
    stn_mask visited; /* no early rule fires, but the second half of the update is theirs to run */
} stn_findings;

/* Looks at a block's lanes from `from` up to `end`. In the late pass, the staged columns then hold
 * the written variables as the update leaves them, for each row that is in neither mask. */
void stn_scan(const stn_store *store, const stn_column_kernels *kernels, size_t block, size_t from,
              size_t end, stn_pass pass, stn_findings *found);

/* Those whose tick to wake has come. */
stn_mask stn_due_rows(const stn_store *store, const stn_column_kernels *kernels, size_t block);

#endif
