/* Runs executable content. An error becomes an event, and ends the block that it is in. */
#ifndef STN_LANG_SCXML_SESSION_ACTIONS_H
#define STN_LANG_SCXML_SESSION_ACTIONS_H

#include "lang/scxml/session/model.h"

/* `data` is a stn_program. Its arguments are the values of the program's STN_ES_WORD nodes. */
double stn_program_run(stance_machine *machine, const stance_argument *arguments, size_t count,
                       void *data);

#endif
