/* Rules that never get their turn, because whenever they could fire an earlier one does. A rule is
 * compared with those before it in its state, and with the any-state rules beside that state. */
#ifndef STN_CHECK_HIDDEN_RULES_H
#define STN_CHECK_HIDDEN_RULES_H

#include "check/checker.h"

void stn_check_hidden_rules(stn_checker *checker);

#endif
