/* The part of ECMAScript's standard library that documents may use. */
#ifndef STN_LANG_SCXML_ECMA_LIBRARY_H
#define STN_LANG_SCXML_ECMA_LIBRARY_H

#include "lang/scxml/ecma/value.h"

typedef struct {
    stn_es_heap *heap;
    stn_es_value self; /* of a method */
    stn_es_value list; /* an array of the arguments */
    stn_es_value first, second;
    uint32_t count;
} stn_es_call;

typedef struct {
    const char *name; /* as "isNaN" or "Math.abs"; a method's starts with its dot */
    stn_es_value (*function)(const stn_es_call *call);
    double (*numeric)(double number); /* in its place, for a function of one number */
    uint8_t most;                     /* arguments that are supported */
    stn_es_type result;               /* STN_ES_UNDEFINED where that varies */
    bool on_arrays, on_text;          /* a method with neither is one of every value */
    bool changes, throws;
} stn_es_builtin;

/* `owner` is NULL for a function that stands alone, and "" for a method. */
const stn_es_builtin *stn_es_find_builtin(const char *owner, const char *name);
/* Such as Math.PI. */
bool stn_es_find_constant(const char *owner, const char *name, double *value);
/* Whether ECMAScript or a usual host defines the name, so that using it is no ReferenceError. */
bool stn_es_is_standard_name(const char *name);

stn_es_value stn_es_call_builtin(stn_es_heap *heap, const stn_es_builtin *builtin,
                                 stn_es_value self, stn_es_value arguments);

#endif
