/* Executable content as statements: the chart's own where they do the same, and else programs. */
#ifndef STN_LANG_SCXML_IMPORT_STATEMENTS_H
#define STN_LANG_SCXML_IMPORT_STATEMENTS_H

#include "lang/scxml/import/import.h"

stance_statements stn_import_statements(stn_import *importer, const stn_element *parent);

#endif
