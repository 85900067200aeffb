/* Reads the ECMAScript of each element into its action. */
#ifndef STN_LANG_SCXML_IMPORT_ACTIONS_H
#define STN_LANG_SCXML_IMPORT_ACTIONS_H

#include "lang/scxml/import/import.h"

/* The first pass: scripts and loops, which declare names. */
void stn_import_read_declarations(stn_import *importer, stn_element *element);
void stn_import_read_action(stn_import *importer, stn_element *element);

#endif
