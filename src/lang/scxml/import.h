/* What the steps of an import share. After a failure, every call here does nothing. */
#ifndef STN_LANG_SCXML_IMPORT_H
#define STN_LANG_SCXML_IMPORT_H

#include "lang/scxml/document.h"

typedef struct {
    stn_document *document;
    stance_chart *chart;
    stn_names ids; /* to state numbers */
} stn_import;

/* Turns a refusal by the chart into the document's failure. */
void stn_import_check(stn_import *importer, const stn_element *element, stance_result result);

/* NULL, with a close spelling reported, when no state has this id. */
const stn_state *stn_import_find_state(stn_import *importer, const stn_element *element,
                                       const char *id);

/* The path from the top, which no other state's name can shadow. NULL for the root. */
static inline const char *stn_import_path(const stn_state *state) {
    return state && state->id ? state->path - 1 : NULL;
}

/* The transitions, handlers, guards and default of a state, a history or the document. */
void stn_import_behaviour(stn_import *importer, const stn_element *element);
stance_statements stn_import_statements(stn_import *importer, const stn_element *parent);

/* An attribute's ECMAScript in the chart's own notation. NULL when it is absent. */
const char *stn_import_expression(stn_import *importer, const stn_element *element,
                                  const char *name);
/* A <log> as the text of a print. */
const char *stn_import_log(stn_import *importer, const stn_element *element);
/* What a <data> starts with. It may use the data before it. */
double stn_import_initial_value(stn_import *importer, const stn_element *element);

#endif
