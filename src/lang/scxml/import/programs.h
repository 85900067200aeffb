/* Gives the chart, as functions, the conditions and actions that its own notation cannot say. */
#ifndef STN_LANG_SCXML_IMPORT_PROGRAMS_H
#define STN_LANG_SCXML_IMPORT_PROGRAMS_H

#include "lang/scxml/import/import.h"

/* The element's condition, in the chart's notation or as a call. NULL when it has none. */
const char *stn_import_condition(stn_import *importer, const stn_element *element);
/* One statement for the siblings from `first` up to `end`. */
stance_statement stn_import_program(stn_import *importer, const stn_element *first,
                                    const stn_element *end);

/* What sets the data up and runs the document's scripts, and then `after`. */
stance_statements stn_import_opening(stn_import *importer, stance_statements after);
/* What a state does before its <onentry>, and after it. */
stance_statements stn_import_late_data(stn_import *importer, const stn_element *state);
stance_statements stn_import_after_entry(stn_import *importer, const stn_element *state);

/* Fails the document past the limit. */
bool stn_import_may_nest(stn_import *importer, const stn_element *element, int depth);

#endif
