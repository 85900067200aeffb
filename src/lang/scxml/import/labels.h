/* Actions as short text, which diagrams and the Lens show. */
#ifndef STN_LANG_SCXML_IMPORT_LABELS_H
#define STN_LANG_SCXML_IMPORT_LABELS_H

#include "lang/scxml/import/import.h"

const char *stn_label_of_actions(stn_import *importer, const stn_action *first);
const char *stn_label_of_node(stn_import *importer, const stn_es_node *node);

#endif
