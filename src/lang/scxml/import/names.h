/* What each name and call in the ECMAScript means. What is wrong with one is reported here. */
#ifndef STN_LANG_SCXML_IMPORT_NAMES_H
#define STN_LANG_SCXML_IMPORT_NAMES_H

#include "lang/scxml/import/import.h"

/* These two read text for an action, and give NULL only after a failure. */
stn_es_node *stn_import_parse(stn_import *importer, const stn_action *action, const char *text,
                              bool script);
stn_es_node *stn_import_expression(stn_import *importer, const stn_action *action,
                                   const char *text);

/* Whether setting the name makes a variable, as it does not for `_event` or a constant. */
bool stn_import_may_declare(const stn_import *importer, const char *name);
/* Notes a script's functions and variables, which the whole document may use. */
void stn_import_declare_script(stn_import *importer, const stn_action *script);
/* Once everything has been declared. */
void stn_import_resolve(stn_import *importer, const stn_action *action, stn_es_node *root);

void stn_import_note(stn_import *importer, stn_noted **list, stn_es_node *node,
                     const stn_action *action);
/* In a partial import, sets aside each use of the chart's words that the chart cannot read. */
void stn_import_check_words(stn_import *importer);

#endif
