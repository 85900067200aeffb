/* JSON to and from values, in the evaluation's own heap. */
#ifndef STN_LANG_SCXML_ECMA_JSON_H
#define STN_LANG_SCXML_ECMA_JSON_H

#include "lang/scxml/ecma/value.h"

/* `undefined` for what is not JSON. */
stn_es_value stn_es_parse_json(stn_es_heap *heap, const char *text);
stn_es_value stn_es_stringify(stn_es_heap *heap, stn_es_value value);

#endif
