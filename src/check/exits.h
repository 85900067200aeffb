/* How each state can be left, and the states that cannot. */
#ifndef STN_CHECK_EXITS_H
#define STN_CHECK_EXITS_H

#include "check/checker.h"

/* Fills in the survey's ways and gates, which the other passes read. */
void stn_check_ways_out(stn_checker *checker);
void stn_check_dead_ends(stn_checker *checker);

#endif
