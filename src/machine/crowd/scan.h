/* The scan of a block: it runs the program to find which rows need an ordinary update, and works
 * out the update of the others ahead of their turn. */
#ifndef STN_MACHINE_CROWD_SCAN_H
#define STN_MACHINE_CROWD_SCAN_H

#include "machine/crowd/columns.h"

/* An update is cut in two where batch callbacks run. */
typedef enum { STN_PASS_EARLY = 1, STN_PASS_LATE = 2, STN_PASS_WHOLE = 3 } stn_pass;

typedef struct {
    stn_mask awake;   /* they need an ordinary update, whatever the other masks say */
    stn_mask visited; /* no early rule fires, but the second half of the update is theirs to run */
    stn_mask updated; /* their whole update is in the staged columns */
} stn_findings;

/* Looks at these rows of a block. The staged columns change in the words that they are in. */
stn_findings stn_scan(const stn_store *store, const stn_column_kernels *kernels, size_t block,
                      const stn_mask *rows, stn_pass pass);

#endif
