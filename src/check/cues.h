/* Clips and markers that the rig lacks, and waits for a `done` that never comes. */
#ifndef STN_CHECK_CUES_H
#define STN_CHECK_CUES_H

#include "check/checker.h"

void stn_check_cues(stn_checker *checker);

#endif
