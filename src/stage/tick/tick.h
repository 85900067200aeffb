/* The phases of one tick. */
#ifndef STN_STAGE_TICK_TICK_H
#define STN_STAGE_TICK_TICK_H

#include "stage/tick/command.h"

/* Runs a tick. With `mail`, those commands take the place of the mailboxes. */
stance_result stn_stage_run_tick(stance_stage *stage, stn_reader *mail);

#endif
