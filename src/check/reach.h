/* Which states can become active. Every rule counts as one that can fire. */
#ifndef STN_CHECK_REACH_H
#define STN_CHECK_REACH_H

#include "check/checker.h"

/* Fills in the survey's `reached`. Refuses an entry that names no state. */
stance_result stn_check_reach(stn_checker *checker);

#endif
