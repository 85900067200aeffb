/* A run's values to and from the machine's memory. Saves depend on this layout:
 *
 *   the count of ids made; _event; _ioprocessors; the events on their way; and then each variable
 *   that has been set, as its name and its value
 *
 * A value is a tag and what that needs. An object that was met before is given by its number, so
 * two names for one object stay that. What nothing leads to is left behind. */
#ifndef STN_LANG_SCXML_SESSION_MEMORY_H
#define STN_LANG_SCXML_SESSION_MEMORY_H

#include "lang/scxml/session/run.h"

/* A failure is the heap's. */
void stn_memory_load(stn_run *run);
void stn_memory_store(stn_run *run);

#endif
