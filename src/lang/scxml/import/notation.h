/* ECMAScript in the chart's own notation. The two mostly agree, so this copies the text and
 * respells what differs. It is for nodes whose facts say that the chart reads them rightly. */
#ifndef STN_LANG_SCXML_IMPORT_NOTATION_H
#define STN_LANG_SCXML_IMPORT_NOTATION_H

#include "lang/scxml/import/import.h"

const char *stn_notation_of(stn_import *importer, stance_place place, const stn_es_node *node);
/* With each variable standing for its first value. */
const char *stn_notation_of_constant(stn_import *importer, stance_place place,
                                     const stn_es_node *node);
/* The text of a print. NULL when a print would say something else. */
const char *stn_notation_of_log(stn_import *importer, const stn_action *log);

#endif
