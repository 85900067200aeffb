/* WHEN, with its options and what it does. */
#ifndef STN_LANG_BASIC_STATEMENTS_RULES_H
#define STN_LANG_BASIC_STATEMENTS_RULES_H

#include "lang/basic/text/loader.h"

void stn_load_rule(stn_loader *loader, const stn_token *keyword);

#endif
