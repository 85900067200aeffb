/* Objects and arrays, and the properties of any value. */
#ifndef STN_LANG_SCXML_ECMA_OBJECT_H
#define STN_LANG_SCXML_ECMA_OBJECT_H

#include "lang/scxml/ecma/value.h"

/* `undefined` when there is no memory, which the next two then pass over. */
stn_es_value stn_es_make(stn_es_heap *heap, bool array);
/* These are for filling in a new one, so they work in a condition too. The key is borrowed. */
void stn_es_append(stn_es_heap *heap, stn_es_value array, stn_es_value item);
void stn_es_define(stn_es_heap *heap, stn_es_value object, const char *key, stn_es_value value);
/* `undefined` past the end, and for what is no array. */
stn_es_value stn_es_item(stn_es_value array, uint32_t index);
void stn_es_remove_at(stn_es_object *object, uint32_t index);

/* False, after failing the heap, for a system variable's object and in a condition. */
bool stn_es_may_change(stn_es_heap *heap, const stn_es_object *object);

bool stn_es_has(stn_es_heap *heap, stn_es_value owner, stn_es_value key);
stn_es_value stn_es_get(stn_es_heap *heap, stn_es_value owner, stn_es_value key);
void stn_es_set(stn_es_heap *heap, stn_es_value owner, stn_es_value key, stn_es_value value);
bool stn_es_delete(stn_es_heap *heap, stn_es_value owner, stn_es_value key);

/* Whether `word` is in a list that has one space between its words. */
bool stn_es_is_listed(const char *list, const char *word);

#endif
