/* Transitions, defaults, handlers and guards. */
#ifndef STN_LANG_SCXML_IMPORT_RULES_H
#define STN_LANG_SCXML_IMPORT_RULES_H

#include "lang/scxml/import/import.h"

/* Those of a state, a history or the document. */
void stn_import_behaviour(stn_import *importer, const stn_element *element);
/* Gives the chart what it does as it starts, unless its default has taken that already. */
void stn_import_add_opening(stn_import *importer);

#endif
