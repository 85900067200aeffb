/* Runs ECMAScript whose names have been resolved. */
#ifndef STN_LANG_SCXML_SESSION_EVALUATE_H
#define STN_LANG_SCXML_SESSION_EVALUATE_H

#include "lang/scxml/session/run.h"

/* NULL gives `undefined`. */
stn_es_value stn_run_evaluate(stn_run *run, const stn_es_node *node);
/* As SCXML assigns: a variable has to exist, unless this `declares` it. */
void stn_run_assign(stn_run *run, const stn_es_node *location, stn_es_value value, bool declares);

#endif
