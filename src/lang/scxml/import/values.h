/* Values that a document spells out, inside an element or in another file. */
#ifndef STN_LANG_SCXML_IMPORT_VALUES_H
#define STN_LANG_SCXML_IMPORT_VALUES_H

#include "lang/scxml/import/import.h"

stn_es_node *stn_import_literal(stn_import *importer, stn_es_value value);
/* What the element holds, or what its `src` does. NULL when it has neither. */
const char *stn_import_text_inside(stn_import *importer, const stn_element *element);
/* The same as a value: JSON, or else the text with its spaces tidied. */
stn_es_node *stn_import_value_inside(stn_import *importer, const stn_element *element);

#endif
