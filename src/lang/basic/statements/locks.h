/* LOCK, which may need a rule to release it. */
#ifndef STN_LANG_BASIC_STATEMENTS_LOCKS_H
#define STN_LANG_BASIC_STATEMENTS_LOCKS_H

#include "lang/basic/cues/draft.h"

stn_statement_reader stn_load_lock;

#endif
