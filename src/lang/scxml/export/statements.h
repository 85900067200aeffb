/* Statements as executable content. */
#ifndef STN_LANG_SCXML_EXPORT_STATEMENTS_H
#define STN_LANG_SCXML_EXPORT_STATEMENTS_H

#include "lang/scxml/export/export.h"

void stn_export_statements(stn_export *exporter, stance_statement_list statements);

#endif
