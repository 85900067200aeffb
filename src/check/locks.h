/* Locks with no time and no event, which no UNLOCK that can run meanwhile releases. */
#ifndef STN_CHECK_LOCKS_H
#define STN_CHECK_LOCKS_H

#include "check/checker.h"

void stn_check_locks(stn_checker *checker);

#endif
