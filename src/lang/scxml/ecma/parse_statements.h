/* Scripts, and the way into the parser. */
#ifndef STN_LANG_SCXML_ECMA_PARSE_STATEMENTS_H
#define STN_LANG_SCXML_ECMA_PARSE_STATEMENTS_H

#include "lang/scxml/ecma/syntax.h"

/* The tree points into the source. What cannot be read is one STN_ES_INVALID or UNSUPPORTED. */
stn_es_parsed stn_es_parse(stn_arena *arena, const stance_allocator *allocator, const char *source,
                           bool script);

#endif
