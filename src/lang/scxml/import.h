/* What the steps of an import share. After a failure, every call here does nothing. */
#ifndef STN_LANG_SCXML_IMPORT_H
#define STN_LANG_SCXML_IMPORT_H

#include "base/names.h"
#include "lang/scxml/document.h"

#include <stance/binding.h>
#include <stance/inspect.h>

typedef struct {
    stn_document *document;
    stance_chart *chart;
    stn_names ids; /* to state numbers */
} stn_import;

/* Turns a refusal by the chart into the document's failure. */
void stn_import_check(stn_import *importer, const stn_element *element, stance_result result);

/* 0, with a close spelling reported, when no state has this id. */
stance_state_id stn_import_find_state(stn_import *importer, const stn_element *element,
                                      const char *id);

/* The path from the top, which no other state's name can shadow. NULL for the root. */
static inline const char *stn_import_path(const stn_import *importer, stance_state_id state) {
    return state ? stance_chart_state(importer->chart, state).full_path : NULL;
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
