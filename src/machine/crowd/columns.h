/* Runs terms and steps for the lanes of one block. Nothing here changes a machine: what an update
 * sets goes into the workspace's staged columns. */
#ifndef STN_MACHINE_CROWD_COLUMNS_H
#define STN_MACHINE_CROWD_COLUMNS_H

#include "machine/crowd/kernels.h"
#include "machine/crowd/workspace.h"

typedef struct {
    const stn_store *store;
    stn_program *program;
    const stn_workspace *work;
    const stn_column_kernels *kernels;
    const stn_members *members;
    const stn_mask *rows; /* all that are being scanned, free ones included */
    uint32_t first_row;
    uint32_t now;   /* the count of ticks that clocks are read at */
    uint64_t stamp; /* under which answers are shared; 0 while steps change the variables */
    bool staged;    /* written variables are read as the update leaves them */
    /* A state that has few of the block's rows has them packed into the first lanes. */
    uint32_t packed; /* how many, or 0 */
    bool sparse;
    const uint16_t *offsets;
    unsigned words;  /* those with the state's lanes */
    stn_mask unsure; /* lanes that met a fault or an unknown term, whose answers mean nothing */
} stn_column_run;

/* Adds to `unsure` those of the rows for which any of the checks is true. */
void stn_column_check(stn_column_run *run, stn_step_run checks, const stn_mask *rows);

/* The lanes for which a plain check is true. `present` has the states as a plain test does. */
stn_mask stn_column_check_plain(const stn_column_run *run, uint64_t present);

/* Runs a state's update for these rows of the block. */
void stn_column_update(stn_column_run *run, stn_step_run steps, const stn_mask *rows);

#endif
