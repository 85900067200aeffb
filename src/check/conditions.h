/* Rules, guards and IF statements whose condition cannot come true. */
#ifndef STN_CHECK_CONDITIONS_H
#define STN_CHECK_CONDITIONS_H

#include "check/checker.h"

void stn_check_conditions(stn_checker *checker);

#endif
