/* A state's name may be any text and is unique only among its siblings. An id is neither. */
#ifndef STN_LANG_SCXML_EXPORT_IDS_H
#define STN_LANG_SCXML_EXPORT_IDS_H

#include "lang/scxml/export/export.h"

/* Fills in `states`. False when out of memory. */
bool stn_export_choose_ids(stn_export *exporter);
/* The nearest thing to `name` that XML takes as an id. "" when out of memory. */
const char *stn_export_plain_name(stn_export *exporter, const char *name);

/* An id for a variable that ECMAScript takes, which is nearly always its name. */
const char *stn_export_variable_id(stn_export *exporter, const char *name);

#endif
