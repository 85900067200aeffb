/* The data model's variables, and which of them can be the chart's own. The steps come in this
 * order. */
#ifndef STN_LANG_SCXML_IMPORT_DATA_H
#define STN_LANG_SCXML_IMPORT_DATA_H

#include "lang/scxml/import/import.h"

/* Those that the description's `prepare` added. */
void stn_import_game_variables(stn_import *importer);
void stn_import_declare_data(stn_import *importer, stn_element *element);
/* Finds or adds one, as a script does. NULL after a failure. */
stn_datum *stn_import_declare(stn_import *importer, const char *name, stance_place place);
void stn_import_first_value(stn_import *importer, stn_element *element);
/* Settles each one's type from all that is stored in it, and gives the chart its variables. */
void stn_import_add_variables(stn_import *importer);

#endif
