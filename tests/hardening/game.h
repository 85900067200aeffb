/* A small game whose script uses a model and most of what a stage can do. */
#ifndef TEST_HARDENING_GAME_H
#define TEST_HARDENING_GAME_H

#include "support/support.h"

#include "base/bytes.h"

#include <stance/basic.h>

/* The two editions differ in a state and a variable. Its blocks are Kicker and Ball. */
stance_script *game_load_script(int edition, test_memory *memory, test_faults *faults);

/* Appends to a writer that starts as all zero. Release it with stn_writer_release. */
stance_sink game_sink(stn_writer *writer);

#endif
