/* Changes that bring each other about with no time passing. A move is a rule firing, or a state's
 * enter statements going elsewhere. Each move has at most one move that must follow it, so loops
 * are found by walking. Where anything could step in, such as a gate or a region, no move follows.
 */
#ifndef STN_CHECK_LOOPS_H
#define STN_CHECK_LOOPS_H

#include "check/checker.h"

void stn_check_loops(stn_checker *checker);

#endif
